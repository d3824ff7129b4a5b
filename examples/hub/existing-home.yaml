# The gate creates UserServers by itself. Write one only to give a user a home that exists already, before their first start.
apiVersion: berth.dev/v1alpha1
kind: UserServer
metadata: {name: bo, namespace: stats101}
spec:
  hub: stats101
  owner: {name: bo@example.org}
  home: {claim: old-homes, subPath: bo}
