// Type-based alias analysis over struct-path tags.
//
// A tag says that a scalar of an access type is read or written at an offset in a base type. A type
// lists its fields; the one field of a scalar is its parent, the type that may stand for it. Two
// accesses can overlap only if, going down from the base of one, we meet the base of the other.
// Tags of any other shape may alias everything.
#include "ir/llvm/metadata.h"

enum { MAX_PATH = 64 };

typedef struct {
  Node node;
  uint64_t offset;
} Field;

// A type node or a tag. A tag has no name, and its two fields are the base and the access type.
typedef struct {
  bool is_named;
  Vec(Field) fields;
} TagNode;

typedef struct {
  const TagNode *base, *access;
  uint64_t offset;
} Tag;

static void read_items(LlvmReader *reader, Lexer *in, TagNode *result) {
  Str name;
  result->is_named = llvm_take_text_item(in, &name);
  uint32_t offsets = 0;
  do {
    Int offset;
    if (sees(in, TOKEN_METADATA)) {
      Field field = {llvm_take_node(reader, in), 0};
      vec_push(reader->arena, &result->fields, field);
      offsets = 0;
    } else if (llvm_take_integer_item(in, &offset) && result->fields.count && !offsets++) {
      vec_last(&result->fields).offset = offset.low;
    }
  } while (llvm_next_item(in));
}

// Nodes that are spelled alike are one node, as they are to LLVM.
static const TagNode *tag_node(LlvmReader *reader, Node node) {
  TagNode *result = map_get(&reader->tag_nodes, node);
  if (result)
    return result;
  result = arena_new(reader->arena, TagNode);
  Lexer in = llvm_open_node(reader, node, NULL);
  const char *start = in.token.text.at;
  read_items(reader, &in, result);
  Str text = {start, (size_t)(in.token.text.at - start)};
  void **same = strmap_slot(reader->arena, &reader->tag_nodes_by_text, text);
  if (!*same)
    *same = result;
  result = *same;
  *map_slot(reader->arena, &reader->tag_nodes, node) = result;
  return result;
}

static bool read_tag(LlvmReader *reader, Node node, Tag *tag) {
  const TagNode *items = tag_node(reader, node);
  if (items->is_named || items->fields.count != 2)
    return false;
  *tag = (Tag){tag_node(reader, items->fields.at[0].node),
               tag_node(reader, items->fields.at[1].node), items->fields.at[1].offset};
  return tag->base->is_named && tag->access->is_named;
}

// The field that holds `*offset`, which then counts from that field; NULL at a root.
static const TagNode *field_at(LlvmReader *reader, const TagNode *type, uint64_t *offset) {
  const Field *found = NULL;
  vec_each (field, &type->fields)
    if (field->offset <= *offset)
      found = field;
  if (!found)
    return NULL;
  *offset -= found->offset;
  return tag_node(reader, found->node);
}

static uint32_t path_to_root(LlvmReader *reader, const TagNode *type, const TagNode **path) {
  uint32_t length = 0;
  for (uint64_t offset = 0; type && length < MAX_PATH; type = field_at(reader, type, &offset))
    path[length++] = type;
  return length;
}

// NULL if the two belong to different systems of types.
static const TagNode *common_type(LlvmReader *reader, const TagNode *a, const TagNode *b) {
  const TagNode *path_a[MAX_PATH], *path_b[MAX_PATH], *common = NULL;
  uint32_t i = path_to_root(reader, a, path_a), j = path_to_root(reader, b, path_b);
  while (i && j && path_a[--i] == path_b[--j])
    common = path_a[i];
  return common;
}

// Whether `inner` may be an access to a part of what `outer` names; if so, whether they overlap.
static bool may_contain(LlvmReader *reader, const Tag *outer, const Tag *inner,
                        const TagNode *common, bool *may_alias) {
  *may_alias = true;
  if (outer->base == outer->access && outer->access == common)
    return true;
  uint64_t offset = outer->offset;
  uint32_t steps = 0;
  for (const TagNode *type = outer->base; type; type = field_at(reader, type, &offset)) {
    if (++steps == MAX_PATH)
      return true;
    if (type == inner->base) {
      *may_alias = offset == inner->offset || type == outer->access || type == inner->access;
      return true;
    }
  }
  return false;
}

static bool tags_may_alias(LlvmReader *reader, Node a, Node b) {
  Tag x, y;
  if (a == b || !read_tag(reader, a, &x) || !read_tag(reader, b, &y))
    return true;
  const TagNode *common = common_type(reader, x.access, y.access);
  bool may_alias;
  return !common || ((may_contain(reader, &x, &y, common, &may_alias) ||
                      may_contain(reader, &y, &x, common, &may_alias)) &&
                     may_alias);
}

// A module has few tags, and each load asks about many stores.
bool llvm_tags_may_alias(LlvmReader *reader, Node a, Node b) {
  static const bool ANSWERS[] = {false, true};
  void **answer = map_slot(reader->arena, &reader->tag_pairs, (uint64_t)a << 32 | b);
  if (!*answer)
    *answer = (void *)&ANSWERS[tags_may_alias(reader, a, b)];
  return *(const bool *)*answer;
}
