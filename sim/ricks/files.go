package ricks

import (
	"fmt"

	"simrepl/sim"
	"simrepl/sim/geom"
	"simrepl/sim/records"
)

const firstEdgeColumn = 4

func wholeColumn(name string, positive bool) records.Column {
	return records.Column{Name: name, Type: records.Whole, Positive: positive}
}

func boardsFile() *sim.File {
	format := &records.Format{
		Name: "boards", Point: "obstacle", PointType: records.Whole, MaxPoints: maxObstacles,
		Columns: []records.Column{
			{Name: "name", Type: records.Text},
			wholeColumn("gravity", true), wholeColumn("portalx", false), wholeColumn("portaly", false),
		},
	}
	for _, edge := range edgeNames {
		format.Columns = append(format.Columns, records.Column{Name: edge, Type: records.Text})
	}
	return &sim.File{
		Format: format, Prompt: "Board file name => ", Kind: Board, Save: saveBoard,
		Load: func(w *sim.World, r *records.Record) error {
			if err := checkBoardName(sim.Body{}, w, r.Texts[0]); err != nil {
				return format.FieldError(0, err)
			}
			return loadBoard(w, r)
		},
		Check: func(w *sim.World, lines []int) *records.Error {
			id, edge, err := engineOf(w).resolveEdges()
			if err != nil {
				return &records.Error{Line: lines[id], Err: format.FieldError(firstEdgeColumn+edge, err)}
			}
			engineOf(w).awaited.Truncate(0)
			return nil
		},
	}
}

func loadBoard(w *sim.World, r *records.Record) error {
	obstacles, err := newObstacles(r.Points)
	if err != nil {
		return err
	}
	b := editBoard(w.NewBody(Board, r.Texts[0]))
	b.gravity, b.portal = r.Numbers[1], geom.Point{X: r.Numbers[2], Y: r.Numbers[3]}
	b.setObstacles(obstacles)
	for edge := range b.edges {
		b.edges[edge] = engineOf(w).linkTo(r.Texts[firstEdgeColumn+edge])
	}
	return nil
}

func saveBoard(b sim.Body, r *records.Record) error {
	g, board := engineOf(b.World()), readBoard(b)
	r.Texts[0], r.Numbers[1], r.Numbers[2], r.Numbers[3] = b.Name(), board.gravity, board.portal.X, board.portal.Y
	for edge, to := range board.edges {
		if g.lookUp(to) < 0 {
			return fmt.Errorf("the %s edge of %s: %w", edgeNames[edge], b, g.unknownBoard(g.boardName(to)))
		}
		r.Texts[firstEdgeColumn+edge] = g.boardName(to)
	}
	r.Points = append(r.Points[:0], board.obstacles.points...)
	return nil
}

func ricksFile() *sim.File {
	format := &records.Format{Name: "ricks", Columns: []records.Column{
		{Name: "board", Type: records.Text},
		wholeColumn("x", false), wholeColumn("y", false), wholeColumn("length", true),
		sim.NumberColumn("dx"), sim.NumberColumn("dy"),
	}}
	return &sim.File{
		Format: format, Prompt: "Rick file name => ", Kind: Rick, Save: saveRick,
		Load: func(w *sim.World, r *records.Record) error {
			g, n := engineOf(w), r.Numbers
			home, ok := g.find(r.Texts[0])
			if !ok {
				return format.FieldError(0, g.unknownBoard(r.Texts[0]))
			}
			if err := checkNoNative(sim.Body{}, w, r.Texts[0]); err != nil {
				return format.FieldError(0, err)
			}
			*editRick(w.NewBody(Rick, g.boardName(home))) = rick{geom.Point{X: n[1], Y: n[2]}, geom.Point{X: n[4], Y: n[5]}, n[3], home, home}
			return nil
		},
	}
}

func saveRick(b sim.Body, record *records.Record) error {
	g, r := engineOf(b.World()), readRick(b)
	switch home := g.lookUp(r.home); {
	case home < 0:
		return fmt.Errorf("the Rick of %s: %w", b.Name(), g.unknownBoard(b.Name()))
	case home != g.lookUp(r.board):
		return fmt.Errorf("the Rick of %s is in %s, but a ricks file starts every Rick at home (w:reset() first)", b.Name(), g.boardName(r.board))
	}
	record.Texts[0] = g.boardName(r.home)
	copy(record.Numbers[1:], []float64{r.at.X, r.at.Y, r.length, r.velocity.X, r.velocity.Y})
	return nil
}
