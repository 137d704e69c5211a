// Fresh memory costs a page fault for every 4 KiB that a parse touches. So a few
// chunks are kept for the next parse, and on Linux each is one huge page.
#define _DEFAULT_SOURCE
#include "chunk.h"

#include <stdatomic.h>
#include <stdlib.h>
#ifdef __linux__
#include <sys/mman.h>
#endif

enum { KEPT_CHUNKS = 4 };

static _Atomic(void *) kept[KEPT_CHUNKS];

void *chunk_take(void) {
  for (int i = 0; i < KEPT_CHUNKS; i++) {
    void *chunk = atomic_exchange(&kept[i], NULL);
    if (chunk) return chunk;
  }
#ifdef __linux__
  void *chunk = NULL;
  if (posix_memalign(&chunk, CHUNK_SIZE, CHUNK_SIZE) != 0) return NULL;
  madvise(chunk, CHUNK_SIZE, MADV_HUGEPAGE);
  return chunk;
#else
  return malloc(CHUNK_SIZE);
#endif
}

void chunk_give(void *chunk) {
  for (int i = 0; i < KEPT_CHUNKS && chunk; i++) chunk = atomic_exchange(&kept[i], chunk);
  free(chunk);
}
