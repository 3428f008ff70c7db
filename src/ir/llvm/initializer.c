// For its bytes, an initializer is read once, into a list of its known pieces.
#include "ir/llvm/initializer.h"

#include "ir/llvm/body.h"
#include "ir/llvm/globals.h"

static void walk_parts(ConstantWalk *walk, LlvmType *type, uint64_t offset) {
  Lexer *in = &walk->in;
  bool is_struct = type->form == FORM_STRUCT;
  if (type->is_packed)
    expect(in, '<');
  expect(in, is_struct ? '{' : '[');
  llvm_descend(in);
  for (uint64_t i = 0; i < type->count; i++) {
    if (i)
      expect(in, ',');
    LlvmType *part = llvm_type_part(walk->reader, in, type, i);
    uint32_t position = here(in);
    if (llvm_read_type(walk->reader, in) != part)
      reject(in, position, "expected type %.*s", STR_ARG(part->type.text));
    llvm_walk_constant(walk, part, offset + (is_struct ? type->offsets[i] : i * part->size));
  }
  in->depth--;
  expect(in, is_struct ? '}' : ']');
  if (type->is_packed)
    expect(in, '>');
}

void llvm_walk_constant(ConstantWalk *walk, LlvmType *type, uint64_t offset) {
  const Lexer *in = &walk->in;
  bool is_aggregate = type->form == FORM_ARRAY || type->form == FORM_STRUCT;
  bool has_parts = is_aggregate && (sees(in, '[') || sees(in, '{') || sees(in, '<'));
  (has_parts ? walk_parts : walk->visit)(walk, type, offset);
}

typedef struct {
  uint64_t offset, size;
  const char *bytes;     // in the order of memory; NULL if they are all zero
  const Symbol *address; // if that is what the piece is; else NULL
} Piece;

// The pieces rise by offset. Constant expressions, undefined values and padding lie in the gaps.
typedef Vec(Piece) PieceVec;

typedef struct {
  ConstantWalk walk; // first, so that its callback finds the rest
  PieceVec pieces;
} Collector;

static void add_piece(Collector *collector, Piece piece) {
  if (piece.size)
    vec_push(collector->walk.reader->arena, &collector->pieces, piece);
}

static void collect_bits(Collector *collector, const LlvmType *type, uint64_t offset, Int bits) {
  Arena *arena = collector->walk.reader->arena;
  uint32_t size = type->type.width / 8;
  if (type->type.width % 8)
    return;
  bits = int_wrap(arena, bits, type->type.width, UNSIGNED);
  char *bytes = arena_zeroed(arena, size);
  IntView view;
  mpz_export(bytes, NULL, -1, 1, 0, 0, int_view(&view, bits));
  for (uint32_t i = 0; collector->walk.reader->module->layout.is_big_endian && i < size / 2; i++) {
    char swapped = bytes[i];
    bytes[i] = bytes[size - 1 - i];
    bytes[size - 1 - i] = swapped;
  }
  add_piece(collector, (Piece){offset, size, .bytes = bytes});
}

static void collect_string(Collector *collector, const LlvmType *type, uint64_t offset) {
  Lexer *in = &collector->walk.in;
  uint32_t position = here(in);
  Token token = expect(in, TOKEN_STRING);
  Str bytes = llvm_decoded(in->arena, &token);
  if (bytes.length != type->size)
    reject(in, position, "this string is no value of type %.*s", STR_ARG(type->type.text));
  add_piece(collector, (Piece){offset, bytes.length, .bytes = bytes.at});
}

static void collect_address(Collector *collector, const LlvmType *type, uint64_t offset) {
  Lexer *in = &collector->walk.in;
  const Symbol *symbol = llvm_symbol(collector->walk.reader, in, &in->token);
  llvm_next(in);
  add_piece(collector, (Piece){offset, type->type.width / 8, .address = symbol});
}

static void collect(ConstantWalk *walk, LlvmType *type, uint64_t offset) {
  Collector *collector = (Collector *)walk;
  Lexer *in = &walk->in;
  if (take(in, K_zeroinitializer) || take(in, K_null))
    add_piece(collector, (Piece){offset, llvm_type_store_size(collector->walk.reader, in, type),
                                 .bytes = NULL});
  else if (sees(in, TOKEN_INTEGER) && type->type.kind == TYPE_INTEGER)
    collect_bits(collector, type, offset, llvm_take_integer(in));
  else if (sees(in, TOKEN_FLOAT) && type->type.format)
    collect_bits(collector, type, offset, llvm_take_float(in, &type->type));
  else if (take(in, K_c))
    collect_string(collector, type, offset);
  else if (sees(in, TOKEN_GLOBAL))
    collect_address(collector, type, offset);
  else
    llvm_skip_constant(in);
}

static const PieceVec *pieces_of(LlvmReader *reader, Constant constant) {
  PieceVec *pieces = map_get(&reader->initializers, constant.position);
  if (pieces)
    return pieces;
  Collector collector = {{reader, reader_lexer(reader, constant.position), collect}, {0}};
  llvm_walk_constant(&collector.walk, constant.type, 0);
  pieces = arena_copy(reader->arena, &collector.pieces, sizeof *pieces);
  *map_slot(reader->arena, &reader->initializers, constant.position) = pieces;
  return pieces;
}

// NULL in a gap.
static const Piece *piece_at(const PieceVec *pieces, uint64_t offset) {
  uint32_t low = 0, high = pieces->count;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    const Piece *piece = &pieces->at[middle];
    if (offset < piece->offset)
      high = middle;
    else if (offset - piece->offset >= piece->size)
      low = middle + 1;
    else
      return piece;
  }
  return NULL;
}

// -1 if the byte is not known.
static int byte_at(const PieceVec *pieces, uint64_t offset) {
  const Piece *piece = piece_at(pieces, offset);
  if (!piece || piece->address)
    return -1;
  return piece->bytes ? (unsigned char)piece->bytes[offset - piece->offset] : 0;
}

const Global *llvm_stored_address(const Function *function, const Global *constant, uint64_t offset,
                                  uint32_t bytes) {
  const Symbol *symbol = (const Symbol *)constant;
  if (!constant->is_constant || !symbol->initializer || offset >= symbol->type->size)
    return NULL;
  const FunctionGroup *group = function->program->context;
  const Piece *piece =
      piece_at(pieces_of(group->reader, (Constant){symbol->type, symbol->initializer}), offset);
  return piece && piece->address && piece->offset == offset && piece->size == bytes
             ? &piece->address->global
             : NULL;
}

bool llvm_read_bytes(LlvmReader *reader, Arena *arena, Constant constant, uint64_t offset,
                     uint32_t bytes, Int *value) {
  uint64_t size = constant.type->size;
  if (offset >= size || bytes > size - offset || bytes > MAX_INTEGER_WIDTH / 8)
    return false;
  const PieceVec *pieces = pieces_of(reader, constant);
  Int sum = INT_ZERO;
  for (uint32_t i = 0; i < bytes; i++) {
    int byte = byte_at(pieces, offset + (reader->module->layout.is_big_endian ? i : bytes - 1 - i));
    if (byte < 0)
      return false;
    sum = int_plus(arena, int_mul(arena, sum, int_of(256)), byte);
  }
  *value = sum;
  return true;
}

bool llvm_read_initializer(LlvmReader *reader, Arena *arena, const Symbol *symbol, uint64_t offset,
                           uint32_t bytes, Int *value) {
  return symbol->global.is_constant && symbol->initializer &&
         llvm_read_bytes(reader, arena, (Constant){symbol->type, symbol->initializer}, offset,
                         bytes, value);
}
