#!/usr/bin/env bash
# usage: serve.sh DIR llama|ollama
# Serves the model that setup.sh built in DIR, on loopback, until it is stopped.
set -euo pipefail
dir=$(cd "$1" && pwd)
case $2 in
  llama)
    # On a CPU, flash attention slows generation once a prompt lists a dozen tools.
    # So does a 16-bit cache, which this portable build converts in software.
    # The context is small so that a reply that never ends is cut off within a minute or two.
    exec "$dir/env/bin/llama-server" -m "$dir/smollm2-360m-tools.gguf" -a smollm2-360m \
      --host 127.0.0.1 --port "${LLAMA_PORT:-18081}" -c 2048 -np 1 -t "${THREADS:-1}" \
      --flash-attn off --cache-type-k f32 --cache-type-v f32 --offline --no-ui --cache-ram 0
    ;;
  ollama)
    HOME=$dir/home OLLAMA_HOST=127.0.0.1:${OLLAMA_PORT:-18434} OLLAMA_NO_CLOUD=1 \
      OLLAMA_MODELS=$dir/ollama-models exec "$dir/ollama-env/bin/ollama" serve
    ;;
  *)
    echo "usage: serve.sh DIR llama|ollama" >&2
    exit 2
    ;;
esac
