apiVersion: v2
name: berth
description: One operator for Kubeflow PVCViewers, Notebooks and Viewers, Apache Submarines and CrownLabs Instances
type: application
version: 0.3.0
appVersion: 0.3.0
# The webhooks' matchConditions are stable from this release on.
kubeVersion: ">=1.30.0-0"
keywords: [kubeflow, jupyter, submarine, crownlabs, operator]
