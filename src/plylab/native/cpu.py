"""What the processor is good at. `NUMBA_CPU_NAME=generic` makes numba, and so this module, assume nothing."""

import numba
from llvmlite import binding
from numba.core.codegen import get_host_cpu_features

from plylab.native.bits import Bitboard, lowest_bit, without_lowest, word
from plylab.native.jit import primitive
from plylab.native.llvm import call

# AMD's processors before Zen 3 have PEXT, but run it in microcode, tens of times slower.
_SLOW_AT_PEXT = ("bdver4", "znver1", "znver2")


def is_fast_at_pext(processor: str, features: str) -> bool:
    """Judge by LLVM's name for a processor and its list of features, such as `+avx2,+bmi2,-sha`."""
    return "+bmi2" in features.split(",") and processor not in _SLOW_AT_PEXT


# Both arguments are part of the compile cache's key, so cached code always agrees with this choice.
HAS_FAST_PEXT = is_fast_at_pext(
    numba.config.CPU_NAME or binding.get_host_cpu_name(),
    get_host_cpu_features() if numba.config.CPU_FEATURES is None else numba.config.CPU_FEATURES,
)


@primitive(lambda builder, bits, mask: call(builder, "llvm.x86.bmi.pext.64", bits.type, bits, mask))
def extract_bits(bits: Bitboard, mask: Bitboard) -> int:
    """The bits under `mask`, packed at the low end. Compiled code may call it only if `HAS_FAST_PEXT`."""
    packed = place = 0
    while bits & mask:
        packed |= bool(bits & lowest_bit(mask)) << place
        mask = without_lowest(mask)
        place += 1
    return word(packed)
