#include "treesitter.h"

typedef struct TSQuery TSQuery;
typedef struct { int type; uint32_t value_id; } TSQueryPredicateStep;

TSQuery *ts_query_new(const void *, const char *, uint32_t, uint32_t *error_offset, int *error_type);
void ts_query_delete(TSQuery *);
uint32_t ts_query_pattern_count(const TSQuery *);
uint32_t ts_query_start_byte_for_pattern(const TSQuery *, uint32_t);
const TSQueryPredicateStep *ts_query_predicates_for_pattern(const TSQuery *, uint32_t, uint32_t *count);
uint32_t ts_query_capture_count(const TSQuery *);
const char *ts_query_capture_name_for_id(const TSQuery *, uint32_t, uint32_t *length);
int ts_query_capture_quantifier_for_id(const TSQuery *, uint32_t pattern, uint32_t capture);
const char *ts_query_string_value_for_id(const TSQuery *, uint32_t, uint32_t *length);

// A Capture is one captured node of a match. It mirrors capture in query.go.
typedef struct {
  uint32_t match, pattern, name;
  uint32_t start, end;
} Capture;

typedef struct Search {
  const TSQuery *query;
  bool wants_tree; // else only a tree with errors is copied
  Capture *captures; // the caller frees them
  uint32_t count;
  bool overflowed; // some matches were lost
} Search;

// search_run collects all matches, unless stop is set.
void search_run(Search *search, TSNode root, const size_t *stop);
