groups:
  - name: berth
    rules:
      - alert: BerthDown
        expr: absent(berth_build_info)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No replica of berth is up, so nobody can create or edit its kinds.
      - alert: BerthWebhookFailing
        expr: sum(rate(apiserver_admission_webhook_rejection_count{error_type="calling_webhook_error", name=~".*berth.dev|[mv]pvcviewer.kb.io|validate.instance.crownlabs.polito.it"}[5m])) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The API server cannot call berth's webhooks.
      - alert: BerthHasNoLeader
        expr: max(berth_leader) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No replica holds the Lease, so nothing is reconciled.
      - alert: BerthCertificateExpiring
        expr: min by (certificate) (berth_certificate_expiry_timestamp_seconds) - time() < 7 * 86400
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The {{ $labels.certificate }} certificate expires within a week.
      - alert: BerthWatchRefused
        expr: max by (resource) (berth_watch_refused) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: berth may not watch {{ $labels.resource }}.
      - alert: BerthWatchFailing
        expr: max by (resource) (berth_watch_failing) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The watch of {{ $labels.resource }} keeps failing, so berth sees changes late or not at all.
      - alert: BerthPassesFailing
        expr: sum by (kind) (rate(berth_reconcile_total{result="error"}[10m])) / sum by (kind) (rate(berth_reconcile_total[10m])) > 0.5
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Most passes over {{ $labels.kind }} objects fail.
      - alert: BerthPassPanicked
        expr: berth_reconcile_total{result="panic"} > 0
        labels: {severity: warning}
        annotations:
          summary: A pass over a {{ $labels.kind }} has panicked since this replica started, which is a bug in berth.
      - alert: BerthAdmissionSlow
        expr: histogram_quantile(0.99, sum by (le) (rate(berth_admission_duration_seconds_bucket[10m]))) > 2.5
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Admission takes seconds. At 10 the API server gives up.
      - alert: BerthWorkspacesUnprotected
        expr: max by (state) (berth_network_policies{state!="enforced"} and on (instance) berth_leader == 1) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The test of NetworkPolicies says {{ $labels.state }}, so pods may reach workspaces without a login.
      - alert: BerthServersFailToStart
        expr: max by (hub) (berth_hub_servers{state="failing"}) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Servers of the Hub {{ $labels.hub }} fail to start, {{ $value }} at present."
      - alert: BerthWorkspacesFailToStart
        expr: max by (kind, namespace) (berth_workspaces_failing{kind!="UserServer"}) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.kind }}s in {{ $labels.namespace }} fail to start, {{ $value }} at present."
