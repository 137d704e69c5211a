package main

// glibc reserves 64 MiB of address space for each thread that calls malloc,
// which under `ulimit -v` is taken from the heap. The parser has its own
// allocator, so one malloc arena is enough. This must run before any thread starts.

/*
#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
__attribute__((constructor)) static void share_one_arena(void) { mallopt(M_ARENA_MAX, 1); }
#endif
*/
import "C"
