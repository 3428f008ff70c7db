// What pointers may point to, by unification (Steensgaard, 1996) with byte offsets.
//
// Objects that one pointer may point into form a class, and so do the targets of the pointers that
// are stored at one offset of a class. Two classes merge at the distance that aligns the pointers
// into them. Where one pointer has two offsets in one class, as when it steps through an array,
// offsets count only modulo their difference. The order of the constraints does not matter, and
// the time is almost linear in their number.
#pragma once

#include "base/map.h"

typedef struct PointeeClass PointeeClass;

// What a pointer points to. That of a null pointer has no class.
typedef struct {
  PointeeClass *class;
  int64_t offset;
} Pointee;

// How much code outside the program has to do with a class. Each includes those before it.
typedef enum {
  ESCAPE_NONE,
  ESCAPE_KNOWN,   // it knows the addresses, so may call the functions and write the variables
  ESCAPE_CHOSEN,  // it may have supplied the pointer, which then points to anything that it knows
  ESCAPE_UNTRACED // the pointer was read through such a pointer, or made of an integer, so may also
                  // be one that the program has itself stored
} Escape;

// `(PointsTo){.arena = a}` has no classes.
typedef struct {
  Arena *arena;
  Vec(PointeeClass *) classes;
  Map fields;
  uint32_t key_count;
  Vec(struct Equation) pending;
} PointsTo;

// A new class: of no object yet, as for a value or a function or a constant; or of writable memory.
Pointee points_to_new(PointsTo *points);
Pointee points_to_new_memory(PointsTo *points);

// The two point to the same. Either may be null.
void points_to_unify(PointsTo *points, Pointee a, Pointee b);
// `pointer` plus `offset` plus any multiple of `stride`, which may be 0.
Pointee points_to_add(PointsTo *points, Pointee pointer, int64_t offset, uint64_t stride);
// What the pointer of `bytes` bytes at `address` points to, for a load or a store.
Pointee points_to_field(PointsTo *points, Pointee address, uint32_t bytes);
// Something other than a pointer is loaded or stored. `bytes` is 0 if it is not known.
void points_to_access_data(PointsTo *points, Pointee address, uint32_t bytes);
// The memory in which the functions of a class take their arguments and leave their results.
Pointee points_to_frame(PointsTo *points, Pointee function);
void points_to_escape(Pointee pointer, Escape escape);

// Passes escapes on to all that can be reached. The two below then hold, until the next constraint.
void points_to_solve(PointsTo *points);
Escape pointee_escape(Pointee pointer);
// Pointers into one class have one number, which is less than `classes.count`. Not for null.
uint32_t pointee_number(Pointee pointer);
