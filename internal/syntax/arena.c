#include "arena.h"

#include <stdlib.h>
#include <string.h>

#include "chunk.h"
#include "treesitter.h"

enum { LARGE = CHUNK_SIZE / 8, STEP = 16, SMALL_CLASSES = 32, HEADER = 8, ROOM_CHECK = 16 << 20 };

// Outside a parse this is null, and tree-sitter's other users get malloc.
static _Thread_local Arena *current;

static void *must(void *memory) {
  if (!memory) abort();
  return memory;
}

// Small classes grow by a step, and larger ones double.
static size_t class_size(size_t class) {
  if (class <= SMALL_CLASSES) return class * STEP;
  return (size_t)SMALL_CLASSES * STEP << (class - SMALL_CLASSES);
}

static size_t class_of(size_t size) {
  size_t class = (size + HEADER + STEP - 1) / STEP;
  if (class <= SMALL_CLASSES) return class;
  for (class = SMALL_CLASSES; class_size(class) < size + HEADER;) class++;
  return class;
}

// has_room reports whether the process may still take some memory. Under a limit
// on it, a parse must stop while it can: tree-sitter cannot handle a failed allocation.
static bool has_room(size_t size) {
  void *volatile memory = malloc(size);
  bool exists = memory != NULL;
  free(memory);
  return exists;
}

// adopt links new memory into one of the arena's lists, and returns its usable part.
static char *adopt(Arena *arena, void **list, void **memory, size_t size) {
  *memory = *list;
  *list = memory;
  bool is_due = (arena->used + size) / ROOM_CHECK != arena->used / ROOM_CHECK;
  arena->used += size;
  if (arena->used > arena->limit || (is_due && !has_room(4 * ROOM_CHECK + arena->used / 2))) arena->over_limit = 1;
  return (char *)memory + HEADER;
}

static void *arena_malloc(size_t size) {
  Arena *arena = current;
  if (!arena) return must(malloc(size ? size : 1));
  size_t class = class_of(size);
  void **reused = arena->free_lists[class];
  if (reused) {
    arena->free_lists[class] = *reused;
    return reused;
  }
  size = class_size(class);
  char *block;
  if (size > LARGE) {
    block = adopt(arena, &arena->large_blocks, must(malloc(size + HEADER)), size);
  } else {
    if ((size_t)(arena->end - arena->next) < size) {
      arena->next = adopt(arena, &arena->chunks, must(chunk_take()), CHUNK_SIZE);
      arena->end = arena->next + CHUNK_SIZE - HEADER;
    }
    block = arena->next;
    arena->next += size;
  }
  *(size_t *)block = class;
  return block + HEADER;
}

static size_t class_at(void *memory) { return *(size_t *)((char *)memory - HEADER); }

static void arena_free(void *memory) {
  Arena *arena = current;
  if (!arena) {
    free(memory);
  } else if (memory) {
    void **list = &arena->free_lists[class_at(memory)];
    *(void **)memory = *list;
    *list = memory;
  }
}

static void *arena_calloc(size_t count, size_t size) { return memset(arena_malloc(count * size), 0, count * size); }

static void *arena_realloc(void *memory, size_t size) {
  if (!current) return must(realloc(memory, size ? size : 1));
  if (!memory) return arena_malloc(size);
  size_t capacity = class_size(class_at(memory)) - HEADER;
  if (size <= capacity) return memory;
  void *grown = memcpy(arena_malloc(size), memory, capacity);
  arena_free(memory);
  return grown;
}

void arena_install(void) { ts_set_allocator(arena_malloc, arena_calloc, arena_realloc, arena_free); }

void arena_begin(Arena *arena, size_t limit) {
  *arena = (Arena){.limit = limit};
  current = arena;
}

static void release(void **list, void (*give_back)(void *)) {
  while (list) {
    void **next = *list;
    give_back(list);
    list = next;
  }
}

void arena_end(Arena *arena) {
  current = NULL;
  release(arena->chunks, chunk_give);
  release(arena->large_blocks, free);
}
