#include "program/points_to.h"

#include <stdlib.h>

// Offsets are kept this small, so that no sum of them overflows and each fits half of a key.
enum { FURTHEST_OFFSET = 1 << 30 };

typedef struct Field {
  struct Field *next;
  int64_t offset;
  uint32_t bytes;
  bool has_data;  // it is accessed as something other than a pointer
  Pointee target; // null if it is never accessed as a pointer
} Field;

struct PointeeClass {
  Pointee parent; // where its offset 0 has been merged to; the rest is of a class without one
  Field *fields;
  PointeeClass *frame;
  uint32_t number, key; // the second is for `PointsTo.fields`, and changes with the stride
  uint32_t weight;      // the classes and fields that have gone into it
  uint32_t stride;      // 0 if all offsets are distinct
  Escape escape;
  bool is_writable;
};

typedef struct Equation {
  Pointee a, b;
} Equation;

Pointee points_to_new(PointsTo *points) {
  PointeeClass *class = arena_new(points->arena, PointeeClass);
  *class = (PointeeClass){.number = points->classes.count, points->key_count++, .weight = 1};
  vec_push(points->arena, &points->classes, class);
  return (Pointee){class, 0};
}

Pointee points_to_new_memory(PointsTo *points) {
  Pointee memory = points_to_new(points);
  memory.class->is_writable = true;
  return memory;
}

// The lighter class goes under the heavier, so the path is of logarithmic length.
static Pointee find(Pointee pointer) {
  while (pointer.class->parent.class)
    pointer = (Pointee){pointer.class->parent.class, pointer.offset + pointer.class->parent.offset};
  return pointer;
}

static uint64_t gcd(uint64_t a, uint64_t b) {
  while (b) {
    uint64_t rest = a % b;
    a = b;
    b = rest;
  }
  return a;
}

static bool is_near(int64_t offset) {
  return offset > -FURTHEST_OFFSET && offset < FURTHEST_OFFSET;
}

// ---- Merging ----

static void equate(PointsTo *points, Pointee a, Pointee b) {
  if (a.class && b.class)
    vec_push(points->arena, &points->pending, (Equation){a, b});
}

// Gives the field at that offset, which is a copy of `field` if there was none. `spare` is memory
// for that, or NULL.
static Field *add_field(PointsTo *points, PointeeClass *class, Field field, Field *spare) {
  if (class->stride)
    field.offset = (field.offset % class->stride + class->stride) % class->stride;
  void **slot = map_slot(points->arena, &points->fields,
                         (uint64_t) class->key << 32 | (uint32_t)field.offset);
  Field *known = *slot;
  if (!known) {
    known = *slot = spare ? spare : arena_new(points->arena, Field);
    *known = field;
    known->next = class->fields;
    class->weight++;
    return class->fields = known;
  }
  known->bytes = field.bytes > known->bytes ? field.bytes : known->bytes;
  known->has_data |= field.has_data;
  equate(points, known->target, field.target);
  known->target = known->target.class ? known->target : field.target;
  return known;
}

static void move_fields(PointsTo *points, Field *list, PointeeClass *to, int64_t distance) {
  for (Field *field = list, *next; field; field = next) {
    next = field->next;
    field->offset += distance;
    add_field(points, to, *field, field);
  }
}

// Each change at least halves the stride.
static void add_stride(PointsTo *points, PointeeClass *class, uint64_t stride) {
  stride = gcd(class->stride, stride);
  if (stride == class->stride)
    return;
  Field *fields = class->fields;
  class->fields = NULL;
  class->stride = stride < FURTHEST_OFFSET ? (uint32_t)stride : 1;
  class->key = points->key_count++;
  move_fields(points, fields, class, 0);
}

static void merge(PointsTo *points, Pointee a, Pointee b) {
  bool is_first_kept = a.class->weight >= b.class->weight;
  PointeeClass *kept = is_first_kept ? a.class : b.class, *gone = is_first_kept ? b.class : a.class;
  int64_t distance = is_first_kept ? a.offset - b.offset : b.offset - a.offset;
  if (kept == gone) {
    add_stride(points, kept, (uint64_t)llabs(distance));
    return;
  }
  add_stride(points, kept, is_near(distance) ? gone->stride : 1);
  gone->parent = (Pointee){kept, is_near(distance) ? distance : 0};
  kept->weight += gone->weight;
  kept->escape = gone->escape > kept->escape ? gone->escape : kept->escape;
  kept->is_writable |= gone->is_writable;
  equate(points, (Pointee){kept->frame, 0}, (Pointee){gone->frame, 0});
  kept->frame = kept->frame ? kept->frame : gone->frame;
  move_fields(points, gone->fields, kept, gone->parent.offset);
}

static void merge_pending(PointsTo *points) {
  while (points->pending.count) {
    Equation equation = vec_pop(&points->pending);
    merge(points, find(equation.a), find(equation.b));
  }
}

// ---- Constraints ----

void points_to_unify(PointsTo *points, Pointee a, Pointee b) {
  equate(points, a, b);
  merge_pending(points);
}

Pointee points_to_add(PointsTo *points, Pointee pointer, int64_t offset, uint64_t stride) {
  if (!pointer.class)
    return pointer;
  pointer = find(pointer);
  bool stays_near = is_near(offset) && is_near(pointer.offset + offset);
  add_stride(points, pointer.class, stays_near ? stride : 1);
  merge_pending(points);
  return (Pointee){pointer.class, stays_near ? pointer.offset + offset : 0};
}

static Field *field_at(PointsTo *points, Pointee address, uint32_t bytes) {
  address = find(address);
  return add_field(points, address.class, (Field){.offset = address.offset, .bytes = bytes}, NULL);
}

Pointee points_to_field(PointsTo *points, Pointee address, uint32_t bytes) {
  if (!address.class) { // on some machines, there is a table of pointers at 0
    Pointee unknown = points_to_new_memory(points);
    points_to_escape(unknown, ESCAPE_UNTRACED);
    return unknown;
  }
  Field *field = field_at(points, address, bytes);
  if (!field->target.class)
    field->target = points_to_new(points);
  return field->target;
}

void points_to_access_data(PointsTo *points, Pointee address, uint32_t bytes) {
  if (address.class)
    field_at(points, points_to_add(points, address, 0, !bytes), bytes)->has_data = true;
}

Pointee points_to_frame(PointsTo *points, Pointee function) {
  if (!function.class)
    return function;
  PointeeClass *class = find(function).class;
  if (!class->frame)
    class->frame = points_to_new_memory(points).class;
  return (Pointee){class->frame, 0};
}

// Gives whether that is news.
static bool raise_escape(Pointee pointer, Escape escape) {
  PointeeClass *class = pointer.class ? find(pointer).class : NULL;
  if (!class || class->escape >= escape)
    return false;
  class->escape = escape;
  return true;
}

void points_to_escape(Pointee pointer, Escape escape) {
  raise_escape(pointer, escape);
}

// ---- Escapes ----

static int by_offset(const void *left, const void *right) {
  const Field *a = *(Field *const *)left, *b = *(Field *const *)right;
  return (a->offset > b->offset) - (a->offset < b->offset);
}

typedef Vec(Field *) FieldVec;

// A pointer that shares bytes with anything else may be copied, or put together, unseen.
static void escape_overlaps(PointsTo *points, const PointeeClass *class, FieldVec *fields) {
  fields->count = 0;
  int64_t end = INT64_MIN;
  for (Field *field = class->fields; field; field = field->next) {
    vec_push(points->arena, fields, field);
    if (class->stride && field->offset + field->bytes - class->stride > end)
      end = field->offset + field->bytes - class->stride;
  }
  if (fields->count > 1)
    qsort(fields->at, fields->count, sizeof *fields->at, by_offset);
  for (uint32_t i = 0; i < fields->count; i++) {
    const Field *field = fields->at[i];
    int64_t own_end = field->offset + field->bytes;
    int64_t next = i + 1 < fields->count ? fields->at[i + 1]->offset
                   : class->stride       ? fields->at[0]->offset + class->stride
                                         : INT64_MAX;
    if (field->has_data || (fields->count > 1 && (field->offset < end || own_end > next)))
      points_to_escape(field->target, ESCAPE_UNTRACED);
    end = own_end > end ? own_end : end;
  }
}

static Escape escape_of_contents(const PointeeClass *class) {
  if (class->escape > ESCAPE_KNOWN)
    return ESCAPE_UNTRACED;
  return class->is_writable ? ESCAPE_CHOSEN : ESCAPE_KNOWN;
}

void points_to_solve(PointsTo *points) {
  FieldVec fields = {0};
  Vec(Pointee) raised = {0};
  vec_each (class, &points->classes)
    if (!(*class)->parent.class)
      escape_overlaps(points, *class, &fields);
  vec_each (class, &points->classes)
    if (!(*class)->parent.class && (*class)->escape)
      vec_push(points->arena, &raised, (Pointee){*class, 0});
  while (raised.count) {
    const PointeeClass *class = find(vec_pop(&raised)).class;
    Pointee frame = {class->frame, 0};
    if (raise_escape(frame, ESCAPE_KNOWN))
      vec_push(points->arena, &raised, frame);
    for (const Field *field = class->fields; field; field = field->next)
      if (raise_escape(field->target, escape_of_contents(class)))
        vec_push(points->arena, &raised, field->target);
  }
}

Escape pointee_escape(Pointee pointer) {
  return pointer.class ? find(pointer).class->escape : ESCAPE_NONE;
}

uint32_t pointee_number(Pointee pointer) {
  return find(pointer).class->number;
}
