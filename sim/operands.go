package sim

import "simrepl/sim/geom"

// Operands are what a game's code for a function is given: one body's id, a Ref, a Pair or an At.
type Operands any

// A Ref is a body's id with its row of a column, which spares each rule of a
// step looking that up. [Column.Ref] makes one.
type Ref[T comparable] struct {
	ID  int
	Row *T
}

// A Pair is the ids of two bodies.
type Pair struct{ A, B int }

// An At is a body's id and a point.
type At struct {
	ID    int
	Point geom.Point
}

// A converter translates between one type of Operands and the Args that users see.
type converter[On Operands] struct {
	bodies   int // 0 if On is none of the Operands
	toArgs   func(s *Step, f *Function, on On) Args
	fromArgs func(s *Step, f *Function, args Args) On
}

func converterOf[On Operands]() converter[On] {
	var c any = converter[int]{
		bodies:   1,
		toArgs:   func(s *Step, f *Function, id int) Args { return Args{Body: s.Body(f.kinds[0], id)} },
		fromArgs: func(_ *Step, _ *Function, args Args) int { return args.Body.ID() },
	}
	if on, ok := any(*new(On)).(interface{ converter() any }); ok {
		c = on.converter()
	}
	typed, _ := c.(converter[On])
	return typed
}

func (Ref[T]) converter() any {
	return converter[Ref[T]]{
		bodies: 1,
		toArgs: func(s *Step, f *Function, r Ref[T]) Args { return Args{Body: s.Body(f.kinds[0], r.ID)} },
		fromArgs: func(s *Step, f *Function, args Args) Ref[T] {
			r := Ref[T]{ID: args.Body.ID()}
			for _, column := range args.Body.kind.columns {
				switch rows, ok := s.stores[column.slot].(*Rows[T]); {
				case ok && f.Effect == Reads:
					r.Row = rows.At(r.ID)
				case ok:
					r.Row = rows.Edit(r.ID)
				}
			}
			return r
		},
	}
}

func (Pair) converter() any {
	return converter[Pair]{
		bodies: 2,
		toArgs: func(s *Step, f *Function, on Pair) Args {
			return Args{Body: s.Body(f.kinds[0], on.A), Other: s.Body(f.kinds[1], on.B)}
		},
		fromArgs: func(_ *Step, _ *Function, args Args) Pair { return Pair{A: args.Body.ID(), B: args.Other.ID()} },
	}
}

func (At) converter() any {
	return converter[At]{
		bodies: 1,
		toArgs: func(s *Step, f *Function, on At) Args {
			return Args{Body: s.Body(f.kinds[0], on.ID), Point: on.Point}
		},
		fromArgs: func(_ *Step, _ *Function, args Args) At { return At{ID: args.Body.ID(), Point: args.Point} },
	}
}
