#include <stddef.h>
#include <stdint.h>

enum { FLAT_NAMED = 1, FLAT_HAS_ERROR = 2, FLAT_MISSING = 4 };

// A FlatNode is one node of a tree in preorder. It mirrors flatNode in tree.go.
typedef struct {
  uint32_t start, end;
  uint32_t parent, after; // indexes; after is that of the first node past this subtree
  uint16_t symbol;
  uint8_t field, flags;
} FlatNode;

typedef enum { FLAT_OK, FLAT_TOO_SLOW, FLAT_TOO_LARGE } FlatStatus;

typedef struct {
  FlatNode *nodes; // the caller frees it
  uint32_t count;
  FlatStatus status;
} FlatTree;

struct Search;

// flat_parse parses text. If there is a search, it runs while the tree is still alive.
FlatTree flat_parse(const void *language, uint16_t opaque, const char *text, uint32_t length, uint64_t max_micros, size_t max_bytes,
                    struct Search *search);
