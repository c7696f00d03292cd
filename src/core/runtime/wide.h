#pragma once

// Where the profile shows a gain, code is compiled a second time for AVX2 and chosen at run time.
// Both versions give the same bits. MinGW cannot align the stack for AVX2.
#if defined(__x86_64__) && !defined(_WIN32)
#define SOFTCAST_AVX2
#endif
