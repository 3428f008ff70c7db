// The walk that lowers the structured operations of one dialect to cf.
#pragma once

#include "lower/range_query.h"
#include "prepare/unnest.h"

// What is known of one dimension of a loop, as ranges.
typedef struct {
  Interval span; // the upper bound less the lower
  Interval step;
} DimensionRanges;

typedef struct ControlLowering ControlLowering;
struct ControlLowering {
  Unnester u; // first, so that its callbacks find the rest; the dialect sets `loop_control`
  bool (*takes)(const ControlLowering *lowering, const Op *op);
  // Called for each loop that is taken, ahead of its body; or NULL.
  void (*starts_body)(Unnester *u, Op *loop);
  Arena *scratch; // for the analysis; NULL if that is not to be asked
  bool must_track_uses;
  RangeQueryVec queries; // about the span, and maybe the step, of each dimension of each loop
  Map first_queries;     // by the id of a loop: an index into those, plus one
};

// Operations stay where they are if the region that holds them may have only one block.
void lower_control(ControlLowering *lowering, Op *root);

// For `loop_control`.
DimensionRanges dimension_ranges(Unnester *u, const Op *loop, uint32_t index, Dimension dimension);
