#!/usr/bin/env bash
# Reaches into a Hub's homes, each through a pod of its own. docs/term.md and docs/from-jupyterhub.md use it.
#
#   homes.sh folders NAMESPACE CLAIM [FOLDER]   lists the folders on a claim
#   homes.sh archive NAMESPACE HUB DIRECTORY    saves each stopped server's home as DIRECTORY/SERVER.tar.gz
#   homes.sh remove NAMESPACE HUB DIRECTORY     deletes each server whose archive there is up to date, WITH ITS HOME
#
# IMAGE needs tar and sleep. USER_ID is the user that the servers run as.
set -euo pipefail

readonly IMAGE=${IMAGE:-busybox:1.37} USER_ID=${USER_ID:-1000} POD=berth-homes-$$
if (($# < 3)); then
    sed -n '4,6s/^# *//p' "$0" >&2
    exit 2
fi
readonly command=$1 namespace=$2

kube() {
    kubectl --namespace "$namespace" "$@"
}

unmount_claim() {
    kube delete pod "$POD" --ignore-not-found >/dev/null
}
trap unmount_claim EXIT

# Starts the pod, with a claim at /claim.
mount_claim() {
    unmount_claim
    kube create -f - >/dev/null <<MANIFEST
apiVersion: v1
kind: Pod
metadata: {name: $POD}
spec:
  terminationGracePeriodSeconds: 1
  securityContext: {runAsNonRoot: true, runAsUser: $USER_ID, runAsGroup: 100, seccompProfile: {type: RuntimeDefault}}
  volumes: [{name: claim, persistentVolumeClaim: {claimName: "$1"}}]
  containers:
    - name: shell
      image: $IMAGE
      command: [sleep, "86400"]
      resources: {limits: {cpu: 100m, memory: 128Mi}}
      securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
      volumeMounts: [{name: claim, mountPath: /claim}]
MANIFEST
    kube wait --for=condition=Ready --timeout=5m "pod/$POD" >/dev/null
}

# Prints a line for each UserServer that the arguments select. Its home comes last, as CLAIM/FOLDER.
servers() {
    local fields='{.metadata.name}|{.spec.running}{.status.run.pod}|{.status.lastUsed}|{.spec.home.claim}/{.spec.home.subPath}'
    kube get userservers "$@" --output jsonpath="{range .items[*]}$fields{'\n'}{end}"
}

archive() {
    local file=$directory/$server.tar.gz
    mount_claim "${home%%/*}"
    kube exec "$POD" -- tar -czf - -C "/claim/${home#*/}" . >"$file.part"
    gzip --test <"$file.part"
    mv "$file.part" "$file"
    echo "$last_used $home" >"$file.source"
    echo "archived $server"
}

remove() {
    if [[ $(cat "$directory/$server.tar.gz.source" 2>/dev/null) != "$last_used $home" || ! -s $directory/$server.tar.gz ]]; then
        echo "kept $server, which has no archive from after its last use" >&2
    elif (($(cut -d '|' -f 4- <<<"$all" | grep -cxF -- "$home") > 1)); then
        echo "kept $server, whose home its owner also has in another Hub" >&2
    else
        kube delete userserver "$server" >/dev/null
        kube delete configmaps --selector "berth.dev/user-server=$server" >/dev/null
        if [[ $home == */ ]]; then
            kube delete persistentvolumeclaim "${home%/}" >/dev/null
        else
            mount_claim "${home%%/*}"
            kube exec "$POD" -- rm -rf "/claim/${home#*/}"
        fi
        echo "removed $server"
    fi
}

case $command in
folders)
    mount_claim "$3"
    kube exec "$POD" -- ls -1 "/claim/${4:-}"
    ;;
archive | remove)
    directory=${4:?name the directory of the archives}
    mkdir -p "$directory"
    all=$(servers)
    of_hub=$(servers --selector "berth.dev/hub=$3")
    while IFS='|' read -r -u 3 server state last_used home; do
        if [[ -z $server ]]; then
            echo "Hub $3 has no servers" >&2
        elif [[ $state != false ]]; then
            echo "passed over $server, which is running" >&2
        else
            "$command"
        fi
    done 3<<<"$of_hub"
    ;;
*)
    echo "there is no command $command" >&2
    exit 2
    ;;
esac
