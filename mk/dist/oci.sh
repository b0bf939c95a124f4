#!/bin/sh
# Usage: oci.sh OUTPUT.tar PROGRAM NOTICES VERSION ARCHITECTURE
# Writes an OCI image archive whose only file is /un. The notices are a label, so that they go
# wherever the image does. manifest.json is what `docker load` reads.
set -eu
. mk/dist/common.sh

output=$1 program=$2 notices=$3 version=$4 architecture=$5
image=$stage/image
type=application/vnd.oci.image
mkdir -p "$image/blobs/sha256"

# Stores stdin as a blob, and prints its digest.
store() {
    cat >"$stage/blob"
    digest=$(sha256sum <"$stage/blob" | cut -d ' ' -f 1)
    mv "$stage/blob" "$image/blobs/sha256/$digest"
    echo "$digest"
}

# Usage: describe KIND DIGEST
describe() {
    printf '"mediaType": "%s.%s", "digest": "sha256:%s", "size": %d' \
        "$type" "$1" "$2" "$(wc -c <"$image/blobs/sha256/$2")"
}

as_json_text() {
    expand | tr -d '\000-\011\013-\037' | sed 's/[\\"]/\\&/g; s/$/\\n/' | tr -d '\n'
}

install -m 755 "$program" "$stage/un"
pack "$stage" un
layer=$(store <"$stage/packed")

platform="\"architecture\": \"$architecture\", \"os\": \"linux\""
config=$(
    store <<END
{
  "created": "$(date --date="@$SOURCE_DATE_EPOCH" +%Y-%m-%dT%H:%M:%SZ)",
  $platform,
  "config": {
    "User": "65534:65534",
    "Entrypoint": ["/un"],
    "Labels": {
      "org.opencontainers.image.title": "un",
      "org.opencontainers.image.version": "$version",
      "un.notices": "$(as_json_text <"$notices")"
    }
  },
  "rootfs": { "type": "layers", "diff_ids": ["sha256:$layer"] }
}
END
)

manifest=$(
    store <<END
{
  "schemaVersion": 2,
  "mediaType": "$type.manifest.v1+json",
  "config": { $(describe config.v1+json "$config") },
  "layers": [{ $(describe layer.v1.tar "$layer") }]
}
END
)

cat >"$image/index.json" <<END
{
  "schemaVersion": 2,
  "mediaType": "$type.index.v1+json",
  "manifests": [{
    $(describe manifest.v1+json "$manifest"),
    "platform": { $platform },
    "annotations": { "org.opencontainers.image.ref.name": "un:$version" }
  }]
}
END

cat >"$image/manifest.json" <<END
[{
  "Config": "blobs/sha256/$config",
  "RepoTags": ["un:$version"],
  "Layers": ["blobs/sha256/$layer"]
}]
END

echo '{ "imageLayoutVersion": "1.0.0" }' >"$image/oci-layout"
install -m 644 "$notices" "$image/NOTICES"
pack "$image" oci-layout index.json manifest.json NOTICES blobs
cp "$stage/packed" "$output"
