#!/usr/bin/env bash
# usage: benchmark.sh DIR [BACKEND...]
# Benchmarks the local model through each backend (default: all four that it serves), building it in DIR
# first if need be. Results go to DIR/results, and a second call resumes. Leaves nothing running.
# YESMAN names a binary to use in place of a release build.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
mkdir -p "${1:?usage: benchmark.sh DIR [BACKEND...]}/results"
dir=$(cd "$1" && pwd)
shift
[ $# -gt 0 ] || set -- openai anthropic openai-responses ollama

[ -f "$dir/smollm2-360m-tools.gguf" ] || "$here/setup.sh" "$dir"
if [ -z "${YESMAN:-}" ]; then
  cargo build --release --manifest-path "$here/../../Cargo.toml"
  YESMAN=$here/../../target/release/yesman
fi

server=
stop_server() {
  [ -z "$server" ] || { kill "$server" && wait "$server"; } || true
  server=
}
trap stop_server EXIT

# start_server llama|ollama READY_URL
start_server() {
  "$here/serve.sh" "$dir" "$1" > "$dir/results/$1.log" 2>&1 &
  server=$!
  for _ in $(seq 120); do
    sleep 1
    kill -0 "$server" 2> /dev/null || break
    curl --silent --fail --noproxy '*' "$2" > /dev/null && return
  done
  echo "the server did not start: see $dir/results/$1.log" >&2
  exit 2
}

for backend in "$@"; do
  if [ "$backend" = ollama ]; then
    url=http://127.0.0.1:${OLLAMA_PORT:-18434}
    start_server ollama "$url"
  else
    url=http://127.0.0.1:${LLAMA_PORT:-18081}/v1
    start_server llama "$url/health"
  fi
  # The same weights stand behind every backend, so one gets the whole suite and the others a sample.
  if [ "$backend" = openai ]; then
    size=(--repeats 10 --max-tokens 300000 --pause 2)
  else
    size=(--id OF-01 --repeats 1 --reply-tokens 200 --jobs 1)
  fi
  status=0
  "$YESMAN" run office --model "$backend:smollm2-360m" --base-url "$url" --mode full "${size[@]}" \
    --db "$dir/results/$backend.db" --resume | tee "$dir/results/$backend.txt" || status=$?
  echo "$backend: exit $status"
  # A missed bar and a failed control are results. Only bad usage is the script's own failure.
  [ "$status" -ne 2 ] || exit 2
  stop_server
done
