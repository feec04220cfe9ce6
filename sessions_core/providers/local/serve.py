"""The child process that runs llama.cpp's server, whose start would block the parent's event loop."""

import os

import xllamacpp

from sessions_core.providers.local.child import Parent


def main() -> None:
    parent = Parent()
    orders = parent.orders
    params = xllamacpp.CommonParams()
    params.model.path = orders["path"]
    params.hostnames = ["127.0.0.1"]
    params.port = 0
    # Without a key, any page in a browser on this machine could use the server.
    params.api_keys = [orders["key"]]
    params.ui = False
    params.endpoint_slots = False
    params.verbosity = 1
    params.n_parallel = orders["slots"]
    params.n_ctx = orders["slots"] * orders["context_tokens"]
    params.kv_unified = False
    params.cache_idle_slots = False
    params.cache_ram_mib = 0
    # Half of the cores stay free for the site.
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = min(max(cores // 2, 1), 8)
    server = xllamacpp.Server(params)
    parent.report(address=server.listening_address)
    parent.wait()


if __name__ == "__main__":
    main()
