#include <stddef.h>

enum { CHUNK_SIZE = 2 << 20 };

// chunk_take returns CHUNK_SIZE bytes, or null. chunk_give takes them back. Any thread may call them.
void *chunk_take(void);
void chunk_give(void *chunk);
