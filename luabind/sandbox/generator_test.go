package sandbox_test

import (
	"fmt"
	"slices"
	"strings"
)

// In a random program any value may be of any type, and errors are part of the
// output. It avoids only what Lua leaves open: the order of pairs, the length of
// a list with holes, addresses, the sign of a constant zero, and whether an operand is read
// before or after a call that changes it.
const programPrelude = `local function text(v, depth)
  if type(v) == "table" then
    if depth > 1 then return "table" end
    local parts = {}
    for k, item in pairs(v) do parts[#parts + 1] = text(k, 2) .. "=" .. text(item, depth + 1) end
    table.sort(parts)
    return "{" .. table.concat(parts, ",") .. "}"
  end
  return (type(v) == "function" or type(v) == "thread") and type(v) or tostring(v)
end
function show(...) for i = 1, select("#", ...) do io.write(text(select(i, ...), 0), " ") end print() end
function id(...) return ... end
function num(v) return type(v) == "number" and v % 1000 or 7 end
function short(v) return text(v, 2):sub(1, 20) end
function count(n) return function(_, i) i = (i or 0) + 1 if i <= n then return i, -i end end end
function counter() return count end
fuel, kept, T = 300, {}, {x = 1, y = 2, 3}
function T:m(...) return self.x, ... end
`

type generator struct {
	dice
	locals           []string
	numbers          []string // locals that always hold a number
	names            int
	vararg           bool
	inLoop, canYield bool
}

func randomProgram(d dice) string {
	g := &generator{dice: d, vararg: true}
	return programPrelude + "show(pcall(" + g.function(3, false) + ", 1, 2, nil, 4))\n" +
		"for i = 1, math.min(#kept, 12) do show(pcall(kept[i], i)) end show(G, H, T)"
}

func (g *generator) declare(least, most int) []string {
	return strings.Fields(g.several(least, most, " ", func() string {
		if g.names++; g.IntN(3) == 0 {
			return g.word("a b c") // likely to shadow
		}
		return fmt.Sprint("v", g.names)
	}))
}

func (g *generator) variable() string {
	if len(g.locals) == 0 || g.IntN(8) == 0 {
		return g.word("G H")
	}
	return g.locals[max(0, len(g.locals)-1-g.IntN(6))]
}

func (g *generator) place() string {
	switch g.IntN(12) {
	case 0, 1:
		return g.word("T.x T.y T[1] id(T).z")
	case 2:
		return "T[ " + g.number(0) + " % 2 + 1 ]"
	case 4, 5:
		return "L[ K ]"
	case 6:
		return g.word("L.x L.y")
	}
	return g.variable()
}

func (g *generator) number(depth int) string {
	switch n := g.IntN(9); {
	case n < 2 && len(g.numbers) > 0:
		return g.pick(g.numbers...)
	case n < 4 || depth <= 0:
		return g.word("1 2 3 5 0.5 010 0x10 1e2")
	case n < 6:
		return "num( " + g.expr(depth-1) + " )"
	default:
		return "( " + g.number(depth-1) + " " + g.word("+ - + %") + " " + g.word("1 2 7 0.25") + " )"
	}
}

func (g *generator) exprs(least, most, depth int) string {
	return g.several(least, most, " , ", func() string { return g.expr(depth) })
}

func (g *generator) expr(depth int) string {
	if depth <= 0 {
		if g.IntN(3) > 0 {
			return g.place()
		}
		return g.word("nil true false 1 2 'a' '10' 0.1")
	}
	switch depth--; g.IntN(20) {
	case 0, 1, 2:
		return g.expr(depth) + " " + g.word("and or") + " " + g.expr(depth)
	case 3, 4:
		return "( " + g.expr(depth) + " " + g.word("and or") + " " + g.expr(depth) + " )"
	case 5:
		return "not " + g.expr(depth)
	case 6:
		return "( " + g.number(depth) + " " + g.word("< <= > >= == ~=") + " " + g.number(depth) + " )"
	case 7:
		return "( " + g.expr(depth) + " ) " + g.word("== ~=") + " " + g.expr(0)
	case 8:
		return g.number(depth + 1)
	case 9:
		return "short( " + g.expr(depth) + " ) .. " + g.number(depth) + g.pick("", " .. 'z'", " .. ( 1 .. 2 )")
	case 10:
		return g.call(depth)
	case 11:
		return "( " + g.call(depth) + " )"
	case 12:
		return g.constructor(depth)
	case 13:
		if g.vararg {
			return g.pick("...", "( ... )", "select( '#' , ... )")
		}
	case 14:
		return g.function(depth, false)
	case 15:
		if g.IntN(5) == 0 {
			return "( " + g.variable() + g.pick(" + 1", " .. 'x'", " < 2", " % 3", ".x", " - '1'") + " )"
		}
		return "#short( " + g.expr(depth) + " )"
	}
	return g.expr(0)
}

func (g *generator) call(depth int) string {
	switch g.IntN(6) {
	case 0:
		return "T:m( " + g.exprs(0, 2, depth) + " )"
	case 1:
		return "pcall( " + g.function(depth, false) + " , " + g.exprs(1, 3, depth) + " )"
	case 2:
		if g.canYield {
			return "coroutine.yield( " + g.exprs(0, 2, depth) + " )"
		}
	}
	return "id( " + g.exprs(0, 3, depth) + " )"
}

func (g *generator) constructor(depth int) string {
	padding := ""
	if g.IntN(5) == 0 {
		padding = strings.Repeat("0,", 47+g.IntN(4)+50*g.IntN(2))
	}
	return "{ " + padding + g.several(0, 4, " , ", func() string {
		return g.pick("", "", "", "x = ", "y = ", "[ 'k' .. 1 ] = ") + g.expr(depth)
	}) + " }"
}

func (g *generator) function(depth int, isCoroutine bool) string {
	outer := *g
	parameters := g.declare(0, 3)
	g.locals = append(slices.Clip(g.locals), parameters...)
	if g.vararg, g.inLoop, g.canYield = g.IntN(3) == 0, false, isCoroutine; g.vararg {
		parameters = append(parameters, "...")
	}
	body := "function( " + strings.Join(parameters,
		" , ") + " ) fuel = fuel - 1 if fuel < 0 then return end local L , K = {} , 1 " + g.block(depth) + " end"
	outer.names = g.names
	*g = outer
	return body
}

func (g *generator) block(depth int, declared ...string) string {
	locals, numbers := g.locals, g.numbers
	g.locals = append(slices.Clip(locals), declared...)
	body := g.several(0, 2+2*max(depth, 0), ";\n", func() string { return g.statement(depth) })
	if body != "" {
		body += ";\nshow( L , " + g.several(1, 4, " , ", g.variable) + " )"
	}
	switch n := g.IntN(10); {
	case n < 2 && g.inLoop:
		body += " break"
	case n == 2:
		body += " return " + g.exprs(0, 3, depth-1)
	}
	g.locals, g.numbers = locals, numbers
	return body
}

func (g *generator) loopBody(depth int, declared ...string) string {
	outer := g.inLoop
	g.inLoop = true
	defer func() { g.inLoop = outer }()
	return g.block(depth, declared...)
}

func (g *generator) statement(depth int) string {
	kinds := 22
	if depth <= 0 {
		kinds = 11
	}
	switch g.IntN(kinds) {
	case 0, 1, 2:
		values, names := g.exprs(0, 3, 2*min(depth, 1)), g.declare(1, 3)
		g.locals = append(g.locals, names...)
		return strings.TrimSuffix("local "+strings.Join(names, " , ")+" = "+values, " = ")
	case 3, 4:
		return g.place() + " = " + g.expr(min(depth+1, 3))
	case 5, 6:
		return g.several(1, 4, " , ", g.place) + " = " + g.exprs(1, 4, min(depth, 1))
	case 7:
		return g.several(2, 3, " , ", g.variable) + " = " + g.several(2, 3, " , ", g.variable)
	case 8:
		return g.pick("K , L[ K ] , L , L.x = K + 1 , K , { L } , 5", "L[ K ] , K = 4 , K + 1",
			"L.x , L = id( 1 , {} )", g.variable()+".x = 1")
	case 9:
		v := g.variable()
		return "kept[ #kept + 1 ] = function( n ) local old = " + v + " " + v + " = n return old , " + g.variable() + " end"
	case 10:
		return "show( " + g.exprs(1, 3, depth) + " )"
	case 11, 12:
		return "if " + g.expr(g.IntN(3)) + " then " + g.block(depth-1) +
			g.several(0, 1, "", func() string { return " elseif " + g.expr(1) + " then " + g.block(depth-1) }) +
			g.several(0, 1, "", func() string { return " else " + g.block(depth-1) }) + " end"
	case 13:
		return "do " + g.block(depth-1) + " end"
	case 14:
		name := g.declare(1, 1)[0]
		return "for " + name + " = " + g.pick("1 , 2", "3 , 1 , -2", "'1' , id( '2' )", "1 , K % 3", "1 , 0",
			"0.5 , #'ab'") + " do " + g.loopBody(depth-1, name) + " end"
	case 15:
		names := g.declare(1, 4)
		iterator := g.pick("ipairs{ 4 , 5 }", "next , { 6 }", "count( 2 )", "( count( 2 ) )", "counter()( 2 )",
			"count( 3 ) , nil , 1", "( 'a b' ):gmatch( '%a' )")
		return "for " + strings.Join(names, " , ") + " in " + iterator + " do " + g.loopBody(depth-1, names...) + " end"
	case 16:
		g.names++
		n := fmt.Sprint("n", g.names)
		step := n + " = " + n + " + 1 "
		return "local " + n + " = 0 local function more() " + step + "return " + n + " < 3 end " + fmt.Sprintf(g.pick(
			"while more() do %s end", "while true and more() do %s end", "repeat do %s end until not more()",
			"while true do if not more() then break end %s end",
			"repeat local z = more() kept[ #kept + 1 ] = function() return z end do %s end until not z",
			"while false do %s end", "repeat %s until true",
		), g.loopBody(depth-1))
	case 17:
		name := g.declare(1, 1)[0]
		g.locals = append(g.locals, name)
		return "local function " + name + strings.TrimPrefix(g.function(depth-1, false),
			"function") + " show( pcall( " + name + " , " + g.exprs(1, 3, 1) + " ) )"
	case 18:
		return "show( xpcall( " + g.function(depth-1, false) + " , " + g.pick("id", "short") + " ) )"
	case 19:
		return "do local co = coroutine.create( " + g.function(depth-1,
			true) + " ) for _ = 1 , 4 do show( coroutine.resume( co " +
			g.pick("", ", 1", ", 1 , 2 , 3") + " ) ) show( coroutine.status( co ) ) end end"
	case 20:
		return "if " + g.expr(1) + " then error( " + g.pick("'oops'", "{ 1 }", "'up' , 2", "'bare' , 0", "nil",
			"42") + " ) end"
	default:
		g.names++
		n := fmt.Sprint("n", g.names)
		value := g.number(2)
		g.numbers = append(slices.Clip(g.numbers), n)
		return "local " + n + " = " + value + " " + g.call(1)
	}
}
