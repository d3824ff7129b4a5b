# The name starts with a digit, and the Tenant is given by its e-mail address.
apiVersion: crownlabs.polito.it/v1alpha2
kind: Instance
metadata:
  name: 1st-lab
  namespace: demo
spec:
  template.crownlabs.polito.it/TemplateRef: {name: jupyterlab, namespace: demo}
  tenant.crownlabs.polito.it/TenantRef: {name: student@example.com}
