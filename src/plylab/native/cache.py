"""The compile cache: one checksummed file per kernel, signature, source digest and processor.

It replaces numba's own, which overlooks edits to a callee in another file and shares one index between
concurrent writers. Either can run the wrong code.
"""

import fcntl
import logging
import os
import pickle
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core import serialize, sigutils
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from platformdirs import user_cache_path

from plylab.errors import PlylabError
from plylab.files import write_atomically
from plylab.native.fingerprint import fingerprint

_log = logging.getLogger(__name__)
_CHECKSUM_BYTES = sha256().digest_size
_CODE_SETTINGS = ("OPT", "LOOP_VECTORIZE", "SLP_VECTORIZE", "USING_SVML", "BOUNDSCHECK", "DEBUGINFO_DEFAULT")


def cache_folder() -> Path:
    return Path(os.environ.get("PLYLAB_CACHE_DIR") or user_cache_path("plylab"))


def clear_cache() -> None:
    """Delete our own files and no others, since the user chooses the folder."""
    for file in cache_folder().glob("*"):
        if re.fullmatch(r"\w+-[0-9a-f]{24}\.(kernel|lock)", file.name):
            file.unlink(missing_ok=True)


class KernelCache(NullCache):
    def __init__(self, function: Callable[..., Any]) -> None:
        self._name = function.__name__
        self._identity = (
            function.__module__,
            function.__qualname__,
            fingerprint([function]),
            sys.implementation.cache_tag,
            [library.__version__ for library in (numba, llvmlite, np)],
            [getattr(numba.config, setting) for setting in _CODE_SETTINGS],
        )

    def load_overload(self, signature: Any, context: Any) -> CompileResult | None:
        payload = self._read(signature)
        if payload is None:
            return None
        # numba would load all of its compiler here, in half a second. Finished code needs only its symbols.
        rtsys.initialize(context)
        return CompileResult._rebuild(context, *pickle.loads(payload))

    def save_overload(self, signature: Any, compiled: CompileResult) -> None:
        if compiled.library.has_dynamic_globals:
            _log.warning("%s cannot be cached: it reads a global array above 1 MB", self._name)
            return
        payload = serialize.dumps(compiled._reduce())
        try:
            write_atomically(self._path(signature), sha256(payload).digest() + payload)
        except PlylabError as error:
            _log.warning("compiled code is not kept (PLYLAB_CACHE_DIR moves the cache): %s", error)

    @contextmanager
    def claim(self, signature: Any) -> Iterator[None]:
        """Let one process compile what is missing while the others wait, then load its work.

        Only the system's own lock will do, since it ends with its holder. A marker file would outlive a kill.
        """
        with ExitStack() as held:
            if self._read(signature) is None:
                _log.info("Compiling for this game and processor; later runs reuse the result.")
                with suppress(OSError):  # without a lock, work is only repeated
                    cache_folder().mkdir(parents=True, exist_ok=True)
                    lock = held.enter_context(self._path(signature).with_suffix(".lock").open("a"))
                    fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    def _read(self, signature: Any) -> bytes | None:
        """The stored code, or None if it is missing or damaged."""
        try:
            stored = self._path(signature).read_bytes()
        except OSError:
            return None
        checksum, payload = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
        return payload if sha256(payload).digest() == checksum else None

    def _path(self, signature: Any) -> Path:
        arguments, _ = sigutils.normalize_signature(signature)
        processor = cpu_target.target_context.codegen().magic_tuple()
        key = repr((self._identity, [str(argument) for argument in arguments], processor))
        return cache_folder() / f"{self._name}-{sha256(key.encode()).hexdigest()[:24]}.kernel"
