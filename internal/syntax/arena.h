#include <stddef.h>

enum { ARENA_CLASSES = 96 };

// An Arena holds all that tree-sitter allocates on one thread during one parse.
// That is faster than malloc, frees a tree in one step, and bounds its memory.
typedef struct {
  char *next, *end;
  void *chunks, *large_blocks; // lists, linked through each one's first bytes
  void *free_lists[ARENA_CLASSES];
  size_t used, limit;
  size_t over_limit; // serves as the parser's cancellation flag
} Arena;

// arena_install hooks tree-sitter's allocator. Call it once, before any parse.
void arena_install(void);
void arena_begin(Arena *arena, size_t limit);
void arena_end(Arena *arena);
