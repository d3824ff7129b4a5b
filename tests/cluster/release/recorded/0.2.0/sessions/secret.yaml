# Recorded from a release by tests/cluster/release/recorder.rs. Do not edit.
# TEST ONLY: the keys and passwords here are public. Never use or trust them in a real cluster.
apiVersion: v1
data:
  key.1798792907830: "jPtHmGUliqe6Q9z3JAkNwdxl4g8fhrwsQKIuOCYp3NkFFhzag+4p0DlIZFgh2oBi7WQRE4nS3ZN7trwa2WcHyQ=="
  logout.xPkQRrYzZ5JihB-5QqC4: "MTc5ODc5MjkzMjM4Nw=="
kind: Secret
metadata:
  creationTimestamp: "2027-01-01T08:41:45Z"
  name: berth-gate
  namespace: berth-system
  uid: dc613017-cf7c-4512-906c-c8303be371a7
type: Opaque
