// Memory SSA, built on demand for one location at a time: which store, merge of paths or unknown
// contents a load sees.
//
// The function must not change meanwhile, except that loads and pure operations may be added.
#pragma once

#include "memory/alias.h"

typedef struct Versions Versions;
typedef struct Version Version;
typedef Vec(Version *) VersionVec;

// The moment before an operation, which is given by its number in reverse postorder.
typedef uint32_t Point;

enum { ADDRESS_OPERANDS = 3 }; // those of a select

// How a value is computed. Equal computations are one node, so this is value numbering.
typedef struct Address {
  const Op *op; // a pure operation on these operands,
  const struct Address *operands[ADDRESS_OPERANDS];
  Version *version; // or else what a load sees,
  Value *value;     // or else just this value
  uint32_t size; // in nodes, as a tree. A larger computation than MAX_VALUE_SIZE is just a value.
  Point defined; // the first point at which all of that is known
} Address;

// A location that is loaded as one type.
typedef struct {
  const Address *base;
  const Type *type;
  Location location;
  uint64_t shape;  // of the base
  const Op *model; // a load of it, or of one that is spelled alike; NULL if there is none
  Map versions;    // by the point at which they begin
  bool is_busy, distrusts_indices;
} MemoryVariable;

typedef enum {
  VERSION_UNKNOWN, // whatever is there at `point`
  VERSION_STORED,  // by `write`, a store
  VERSION_FILLED,  // by `write`, a memset of a constant
  VERSION_COPIED,  // by `write`, a memcpy: see `versions_source`
  VERSION_MERGED,  // `incoming` has one for each predecessor of the block at `point`
} VersionKind;

struct Version {
  VersionKind kind;
  MemoryVariable *variable;
  Point point;
  const Op *write;
  Version **incoming;
  Version *same;    // of a merge that has turned out to see just one version
  ValueVec holders; // for the client: values that are equal to it
};

Versions *versions_new(Memory *memory);

Point versions_point(const Versions *versions, const Op *op);
Op *versions_op_at(const Versions *versions, Point point);
// False between a call and the edges that belong to it.
bool versions_can_insert_at(const Versions *versions, Point point);

const Address *versions_address(Versions *versions, Value *value);
const Address *versions_address_of(Versions *versions, Version *version);
// The operation of `model` on other operands.
const Address *versions_address_like(Versions *versions, const Address *model,
                                     const Address *const *operands);

// NULL for a load that is volatile or atomic.
MemoryVariable *versions_variable(Versions *versions, const Op *load);
MemoryVariable *versions_variable_like(Versions *versions, const MemoryVariable *model,
                                       const Address *base);

// The base of the variable must be defined at `point`. NULL if it is being asked about already.
Version *versions_at(Versions *versions, MemoryVariable *variable, Point point);
// What a COPIED version was copied from, or NULL likewise.
Version *versions_source(Versions *versions, const Version *copied);
