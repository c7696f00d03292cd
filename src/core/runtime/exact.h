#pragma once

// Fused multiply-add rounds differently on different processors and so breaks exact ties between
// distances or split scores. Every core file includes this header before it does arithmetic.
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(__GNUC__) && (defined(__FMA__) || !defined(__x86_64__))
#pragma GCC optimize("fp-contract=off")
#endif
