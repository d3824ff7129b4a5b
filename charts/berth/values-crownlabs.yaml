# For a CrownLabs cluster. Also set settings.instance-host and settings.instance-auth-url, which are yours alone.

kinds:
  pvcviewer: false
  notebook: false
  viewer: false
  submarine: false

# Tenant, Workspace and SharedVolume come with CrownLabs.
crds:
  placeholders: false

settings:
  # What upstream's --namespace-whitelist has by default. Use your installation's value.
  instance-namespace-selector: production=true
