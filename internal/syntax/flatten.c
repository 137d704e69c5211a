#include "flatten.h"

#include <stdlib.h>

#include "arena.h"
#include "query.h"

static uint8_t flags_of(TSNode node) {
  return (ts_node_is_named(node) ? FLAT_NAMED : 0) | (ts_node_has_error(node) ? FLAT_HAS_ERROR : 0) |
         (ts_node_is_missing(node) ? FLAT_MISSING : 0);
}

// flatten copies a tree without its comments, and without the parts of nodes with
// the opaque symbol. It does not recurse, so any depth is safe.
static FlatTree flatten(TSNode root, uint16_t opaque) {
  FlatTree flat = {.nodes = malloc(ts_node_descendant_count(root) * sizeof(FlatNode))};
  if (!flat.nodes) return (FlatTree){.status = FLAT_TOO_LARGE};
  TSTreeCursor cursor = ts_tree_cursor_new(root);
  uint32_t parent = 0;
  for (;;) {
    TSNode node = ts_tree_cursor_current_node(&cursor);
    uint8_t flags = flags_of(node);
    // Comments are extras, and so are the errors that the parser skipped.
    if (!ts_node_is_extra(node) || (flags & FLAT_HAS_ERROR) || ts_node_symbol(node) == UINT16_MAX || flat.count == 0) {
      uint32_t index = flat.count++;
      flat.nodes[index] = (FlatNode){
          .start = ts_node_start_byte(node),
          .end = ts_node_end_byte(node),
          .parent = parent,
          .after = index + 1,
          .symbol = ts_node_symbol(node),
          .field = (uint8_t)ts_tree_cursor_current_field_id(&cursor),
          .flags = flags | (ts_node_symbol(node) == UINT16_MAX ? FLAT_HAS_ERROR : 0),
      };
      bool is_opaque = flat.nodes[index].symbol == opaque && !(flags & FLAT_HAS_ERROR);
      if (!is_opaque && ts_node_child_count(node) > 0 && ts_tree_cursor_goto_first_child(&cursor)) {
        parent = index;
        continue;
      }
    }
    while (!ts_tree_cursor_goto_next_sibling(&cursor)) {
      if (!ts_tree_cursor_goto_parent(&cursor)) return flat;
      flat.nodes[parent].after = flat.count;
      parent = flat.nodes[parent].parent;
    }
  }
}

FlatTree flat_parse(const void *language, uint16_t opaque, const char *text, uint32_t length, uint64_t max_micros, size_t max_bytes,
                    Search *search) {
  Arena arena;
  arena_begin(&arena, max_bytes);
  // A parser that was once stopped gives wrong trees, so none is used twice.
  TSParser *parser = ts_parser_new();
  ts_parser_set_language(parser, language);
  ts_parser_set_timeout_micros(parser, max_micros);
  ts_parser_set_cancellation_flag(parser, &arena.over_limit);
  TSTree *tree = ts_parser_parse_string(parser, NULL, text, length);
  FlatTree flat = {.status = arena.over_limit ? FLAT_TOO_LARGE : FLAT_TOO_SLOW};
  if (tree) {
    TSNode root = ts_tree_root_node(tree);
    flat = !search || search->wants_tree || ts_node_has_error(root) ? flatten(root, opaque) : (FlatTree){.status = FLAT_OK};
    if (search) search_run(search, root, &arena.over_limit);
  }
  ts_parser_delete(parser);
  arena_end(&arena);
  return flat;
}
