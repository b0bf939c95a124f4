import importlib
import pkgutil
import sys
import tempfile
from pathlib import Path

from standin import Standin

from . import topics
from .harness import Bench


def main(names: list[str]) -> int:
    with tempfile.TemporaryDirectory() as directory, Standin() as standin:
        bench = Bench(standin, Path(directory))
        for name in names or [module.name for module in pkgutil.iter_modules(topics.__path__)]:
            topic = importlib.import_module(f"{topics.__name__}.{name}")
            print(f"\n{name}: {topic.__doc__}", flush=True)
            standin.reset()
            topic.run(bench)
    print(f"\nMissed: {'; '.join(bench.missed)}" if bench.missed else "\nEvery target holds.")
    return 1 if bench.missed else 0


sys.exit(main(sys.argv[1:]))
