#include "query.h"

#include <stdlib.h>

// The cursor compares its open matches with one another at each node, so they must stay few.
enum { MOST_OPEN_MATCHES = 512, MOST_CAPTURES = 1 << 23 };

typedef struct TSQueryCursor TSQueryCursor;
typedef struct { TSNode node; uint32_t index; } TSQueryCapture;
typedef struct { uint32_t id; uint16_t pattern_index, capture_count; const TSQueryCapture *captures; } TSQueryMatch;

TSQueryCursor *ts_query_cursor_new(void);
void ts_query_cursor_set_match_limit(TSQueryCursor *, uint32_t);
void ts_query_cursor_exec(TSQueryCursor *, const TSQuery *, TSNode);
bool ts_query_cursor_next_match(TSQueryCursor *, TSQueryMatch *);
bool ts_query_cursor_did_exceed_match_limit(const TSQueryCursor *);

static bool append(Search *search, uint32_t *capacity, Capture capture) {
  if (search->count == *capacity) {
    *capacity = *capacity ? *capacity * 2 : 256;
    Capture *grown = *capacity > MOST_CAPTURES ? NULL : realloc(search->captures, *capacity * sizeof(Capture));
    if (!grown) return false;
    search->captures = grown;
  }
  search->captures[search->count++] = capture;
  return true;
}

void search_run(Search *search, TSNode root, const size_t *stop) {
  // The cursor lives in the parse's arena, and goes with it.
  TSQueryCursor *cursor = ts_query_cursor_new();
  ts_query_cursor_set_match_limit(cursor, MOST_OPEN_MATCHES);
  ts_query_cursor_exec(cursor, search->query, root);
  uint32_t capacity = 0;
  TSQueryMatch match;
  for (uint32_t number = 0; !search->overflowed && ts_query_cursor_next_match(cursor, &match); number++) {
    search->overflowed = *stop || ts_query_cursor_did_exceed_match_limit(cursor);
    for (uint16_t i = 0; i < match.capture_count && !search->overflowed; i++) {
      TSNode node = match.captures[i].node;
      Capture capture = {number, match.pattern_index, match.captures[i].index, ts_node_start_byte(node), ts_node_end_byte(node)};
      search->overflowed = !append(search, &capacity, capture);
    }
  }
  search->overflowed |= ts_query_cursor_did_exceed_match_limit(cursor);
}
