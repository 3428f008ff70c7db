// The interpreter's memory. Objects lie apart in a stretch of addresses of their own, where an
// access that is not inside one of them is undefined. Every other address but 0 belongs to the
// host. Integers are stored with their lowest byte first.
#include "interpreter/interpret_state.h"

#include "memory/pointers.h"

enum {
  GAP = 1 << 12,          // between objects, and their least alignment
  UNKNOWN_SIZE = 1 << 20, // for a slot or a global that does not give one
  LARGEST_SIZE = 1 << 24,
};

// Where the objects start: far from the addresses at which arithmetic wraps.
static uint64_t first_address(uint32_t pointer_width) {
  return (uint64_t)0x5A5A << (pointer_width - 16);
}

// NULL if the addresses do not suffice.
static Object *allocate(Interpreter *it, uint64_t size, uint32_t pointer_width) {
  RunMemory *memory = &it->run.memory;
  if (pointer_width < 32 || pointer_width > 64 || size > LARGEST_SIZE)
    return NULL;
  uint64_t base = first_address(pointer_width);
  if (memory->objects.count) {
    const Object *last = &vec_last(&memory->objects);
    base = last->base + (last->size / GAP + 2) * GAP;
  }
  if (base >> (pointer_width - 1))
    return NULL;
  vec_push(it->scratch, &memory->objects, (Object){.base = base, .size = size});
  return &vec_last(&memory->objects);
}

static Object *allocate_or_stop(Interpreter *it, uint64_t size, uint32_t pointer_width) {
  Object *object = allocate(it, size, pointer_width);
  run_require(it, object, RUN_UNSUPPORTED);
  return object;
}

// The object that `address` is in or next to, or NULL.
static Object *object_near(const RunMemory *memory, uint64_t address) {
  uint32_t low = 0, high = memory->objects.count;
  while (low < high) {
    uint32_t middle = (low + high) / 2;
    Object *object = &memory->objects.at[middle];
    if (address < object->base - GAP / 2)
      high = middle;
    else if (address > object->base + object->size + GAP / 2)
      low = middle + 1;
    else
      return object;
  }
  return NULL;
}

static Int host_content(Interpreter *it, uint64_t address) {
  return it->host.memory ? it->host.memory(it->host.context, address) : INT_ZERO;
}

static Int initial_content(Interpreter *it, const Object *object, uint64_t address) {
  if (!object || object->parameter || (object->global && !object->global->is_constant))
    return host_content(it, address);
  Int byte = INT_ZERO;
  if (object->global) {
    const Program *program = it->program;
    run_require(it,
                program && program->read_constant &&
                    program->read_constant(program->context, it->scratch, object->global,
                                           address - object->base, 1, &byte),
                RUN_UNSUPPORTED);
  }
  return byte;
}

static Int read_cell(Interpreter *it, const Object *object, uint64_t address) {
  const Int *cell = map_get(&it->run.memory.cells, address - 1);
  return cell ? *cell : initial_content(it, object, address);
}

static uint64_t cell_digest(uint64_t address, Int content) {
  return hash_mix(hash_mix(address, is_poison(content) ? UINT32_MAX : int_hash(content)), address);
}

static void write_cell(Interpreter *it, uint64_t address, Int content) {
  void **cell = map_slot(it->scratch, &it->run.memory.cells, address - 1);
  if (*cell)
    it->run.memory.digest -= cell_digest(address, *(Int *)*cell);
  else
    *cell = arena_new(it->scratch, Int);
  it->run.memory.digest += cell_digest(address, content);
  *(Int *)*cell = content;
}

uint64_t interpreter_memory_digest(const Interpreter *it) {
  return it->run.memory.digest;
}

// The object that a byte lies in, or NULL for memory of the host.
static const Object *object_of_byte(Interpreter *it, uint64_t address) {
  const Object *object = object_near(&it->run.memory, address);
  run_require(it, object ? address - object->base < object->size : address != 0,
              RUN_UNDEFINED_BEHAVIOUR);
  return object;
}

Int interpreter_peek_byte(Interpreter *it, uint64_t address) {
  const Object *object = object_near(&it->run.memory, address);
  bool is_valid = object ? address - object->base < object->size : address != 0;
  return is_valid ? read_cell(it, object, address) : POISON;
}

void interpreter_store_byte(Interpreter *it, uint64_t address, Int byte) {
  const Object *object = object_of_byte(it, address);
  run_require(it, !object || !object->global || !object->global->is_constant,
              RUN_UNDEFINED_BEHAVIOUR);
  write_cell(it, address, byte);
}

bool run_memory_intrinsic(Interpreter *it, const Op *op) {
  if (!op_fills_memory(op, &(uint32_t){0}))
    return false;
  uint64_t length = run_read_number(it, op->operands[2], UNSIGNED).low;
  run_require(it, length <= UNKNOWN_SIZE, RUN_OUT_OF_FUEL);
  Int *bytes = arena_array(it->scratch, Int, length);
  bool copies = op->operands[1]->type->kind == TYPE_POINTER;
  for (uint64_t i = 0; i < length; i++) {
    uint64_t from = copies ? run_read_number(it, op->operands[1], UNSIGNED).low + i : 0;
    bytes[i] =
        copies ? read_cell(it, object_of_byte(it, from), from) : run_read(it, op->operands[1]);
  }
  for (uint64_t i = 0; i < length; i++)
    interpreter_store_byte(it, run_read_number(it, op->operands[0], UNSIGNED).low + i, bytes[i]);
  return true;
}

bool run_global_address(Interpreter *it, const Op *op, Int *address) {
  const Global *global = op->data.global;
  void **known = strmap_slot(it->scratch, &it->run.memory.globals, global->name);
  if (!*known) {
    Object *object =
        allocate(it, global->bytes ? global->bytes : UNKNOWN_SIZE, op_result(op)->width);
    if (!object)
      return false;
    object->global = global;
    *known = arena_copy(it->scratch, &object->base, sizeof object->base);
  }
  *address = int_of_unsigned(*(uint64_t *)*known);
  return true;
}

typedef struct {
  const Object *object; // or NULL
  uint64_t address;
} Cell;

static bool is_valid_access(Interpreter *it, const Op *op, const Value *pointer, Cell *cell) {
  uint64_t address = run_read_number(it, pointer, UNSIGNED).low;
  const Object *object = object_near(&it->run.memory, address);
  Int last = int_plus(it->scratch, int_of_unsigned(address), op->data.access.bytes - 1);
  *cell = (Cell){object, address};
  return object ? address >= object->base && last.low < object->base + object->size
                : address && machine_fits(it->scratch, last, pointer->width, UNSIGNED);
}

static Cell first_cell(Interpreter *it, const Op *op, const Value *pointer, const Type *type) {
  Cell cell;
  run_require(it, op->data.access.bytes && type->width && type->kind != TYPE_SHAPED,
              RUN_UNSUPPORTED);
  run_require(it, is_valid_access(it, op, pointer, &cell), RUN_UNDEFINED_BEHAVIOUR);
  return cell;
}

static Int load_bytes(Interpreter *it, const Op *op) {
  if (op->flags & FLAG_SPECULATIVE && (is_poison(run_read(it, op->operands[0])) ||
                                       !is_valid_access(it, op, op->operands[0], &(Cell){0})))
    return POISON;
  Cell cell = first_cell(it, op, op->operands[0], op_result(op)->type);
  Int value = INT_ZERO;
  for (uint32_t i = op->data.access.bytes; i--;) {
    Int byte = read_cell(it, cell.object, cell.address + i);
    if (is_poison(byte))
      return POISON;
    value = int_plus(it->scratch, int_mul(it->scratch, value, int_of(256)), (uint8_t)byte.low);
  }
  return run_fit(it, op_result(op)->type, value);
}

static void store_bytes(Interpreter *it, const Op *op) {
  Cell cell = first_cell(it, op, op->operands[1], op->operands[0]->type);
  const Global *global = cell.object ? cell.object->global : NULL;
  run_require(it, !global || !global->is_constant, RUN_UNDEFINED_BEHAVIOUR);
  Int rest = run_read(it, op->operands[0]);
  for (uint32_t i = 0; i < op->data.access.bytes; i++) {
    write_cell(it, cell.address + i, is_poison(rest) ? rest : machine_wrap(it->scratch, rest, 8));
    rest = int_truncdiv(it->scratch, rest, int_of(256));
  }
}

// A reference of FIR is a memref of rank 0. The sizes that `type` leaves open are the next of
// `dynamic`, or else all `usual`.
static Object *allocate_memref(Interpreter *it, const Type *type, Value *const *dynamic,
                               Int usual) {
  run_require(it, !type->shape || type->shape->has_rank, RUN_UNSUPPORTED);
  MixedVec declared = type->shape ? type->shape->sizes : (MixedVec){0};
  int64_t *sizes = arena_array(it->scratch, int64_t, declared.count);
  Int cells = INT_ONE;
  for (uint32_t i = 0; i < declared.count; i++) {
    Int size = int_of(declared.at[i]);
    if (declared.at[i] == DYNAMIC)
      size = dynamic ? run_read_number(it, *dynamic++, SIGNED) : usual;
    run_require(it, int_sign(size) >= 0, RUN_UNDEFINED_BEHAVIOUR);
    sizes[i] = int_to_int64(size);
    cells = int_mul(it->scratch, cells, size);
  }
  run_require(it, int_fits_int64(cells), RUN_UNSUPPORTED);
  Object *object = allocate_or_stop(it, cells.low, 64);
  object->sizes = sizes;
  object->rank = declared.count;
  return object;
}

Int run_argument(Interpreter *it, const Value *parameter, Int argument) {
  const Type *type = parameter->type;
  if (type->kind != TYPE_OTHER || !type->element)
    return run_fit(it, type, argument);
  Object *object = allocate_memref(it, type, NULL, argument);
  object->parameter = parameter;
  return int_of_unsigned(object->base);
}

IntVec interpreter_argument_memory(Interpreter *it, const Value *parameter) {
  IntVec elements = {0};
  vec_each (object, &it->run.memory.objects)
    for (uint64_t i = 0; object->parameter == parameter && i < object->size; i++) {
      Int content = read_cell(it, object, object->base + i);
      vec_push(it->scratch, &elements, run_fit(it, parameter->type->element, content));
    }
  return elements;
}

// The object behind a memref or a FIR reference. Views and parts of objects are not modelled.
static Object *whole_object(Interpreter *it, const Value *reference) {
  uint64_t address = run_read_number(it, reference, UNSIGNED).low;
  Object *object = object_near(&it->run.memory, address);
  run_require(it, object && object->base == address, RUN_UNSUPPORTED);
  run_require(it, !object->is_freed, RUN_UNDEFINED_BEHAVIOUR);
  return object;
}

// `operands` are a reference and then its subscripts, or the inputs of their map.
static Cell element_cell(Interpreter *it, const Op *op, Value *const *operands) {
  const Object *object = whole_object(it, operands[0]);
  bool is_affine = op->code == OP_AFFINE_LOAD || op->code == OP_AFFINE_STORE;
  uint64_t offset = 0;
  for (uint32_t i = 0; i < object->rank; i++) {
    Int index = is_affine ? run_affine_result(it, &op->data.affine->map, i, operands + 1)
                          : run_read_number(it, operands[1 + i], SIGNED);
    run_require(it, int_sign(index) >= 0 && int_less(index, int_of(object->sizes[i])),
                RUN_UNDEFINED_BEHAVIOUR);
    offset = offset * (uint64_t)object->sizes[i] + index.low;
  }
  return (Cell){object, object->base + offset};
}

static Int memref_size(Interpreter *it, const Op *op) {
  const Object *object = whole_object(it, op->operands[0]);
  uint64_t dimension = run_read_number(it, op->operands[1], UNSIGNED).low;
  run_require(it, dimension < object->rank, RUN_UNDEFINED_BEHAVIOUR);
  return int_of(object->sizes[dimension]);
}

static bool memory_result(Interpreter *it, const Op *op, Int *result) {
  const Type *type = op_result(op)->type;
  switch (op->code) {
  case OP_SLOT:
    *result = int_of_unsigned(
        allocate_or_stop(it, op->data.bytes ? op->data.bytes : UNKNOWN_SIZE, type->width)->base);
    return true;
  case OP_LOAD:
    *result = load_bytes(it, op);
    return true;
  case OP_MEMREF_ALLOC:
  case OP_MEMREF_ALLOCA:
  case OP_FIR_ALLOCA:
    *result = int_of_unsigned(allocate_memref(it, type, op->operands, INT_ZERO)->base);
    return true;
  case OP_MEMREF_LOAD:
  case OP_AFFINE_LOAD:
  case OP_FIR_LOAD: {
    Cell cell = element_cell(it, op, op->operands);
    *result = run_fit(it, type, read_cell(it, cell.object, cell.address));
    return true;
  }
  case OP_MEMREF_DIM:
    *result = memref_size(it, op);
    return true;
  case OP_FIR_DECLARE:
    *result = run_read(it, op->operands[0]);
    return true;
  default:
    return false;
  }
}

bool run_memory_op(Interpreter *it, const Op *op) {
  Int result;
  switch (op->code) {
  case OP_LIFETIME:
    return true;
  case OP_STORE:
    store_bytes(it, op);
    return true;
  case OP_MEMREF_STORE:
  case OP_AFFINE_STORE:
  case OP_FIR_STORE:
    write_cell(it, element_cell(it, op, op->operands + 1).address, run_read(it, op->operands[0]));
    return true;
  case OP_MEMREF_DEALLOC:
    whole_object(it, op->operands[0])->is_freed = true;
    return true;
  default:
    if (op->result_count != 1 || !memory_result(it, op, &result))
      return false;
    run_write(it, op_result(op), result);
    return true;
  }
}
