package sim

import (
	"fmt"
	"reflect"
	"slices"

	"simrepl/sim/geom"
	"simrepl/sim/param"
)

// A Rule is something about a game that users can change: a value, or a
// function. Make one with [NewValue], [NewAction] or [NewQuery].
type Rule struct {
	param.Param           // its name and meaning, and the type of a value
	Default     any       // the handout's value
	Builtin     *Function // the handout's function, or nil if the rule is a value

	part
	id int // its position in Game.Rules
}

func (r *Rule) name() string { return r.Name }

// Rule returns the rule with the given name.
func (g *Game) Rule(name string) (*Rule, error) { return lookup(g.Rules, name, g.Name, "rule") }

// NewValue returns a rule that is a number, a boolean or a choice. A step reads it with [Step.Value].
func NewValue(p param.Param, byDefault any) *Rule {
	return &Rule{Param: p, Default: byDefault, id: None}
}

// An Action is a function rule that gives no result.
type Action[On Operands] struct {
	Rule
	forms [2]func(*Step, On) // indexed by ruleForm
}

// NewAction returns the rule that f describes and builtin carries out.
func NewAction[On Operands](f Function, builtin func(s *Step, on On)) *Action[On] {
	convert := converterOf[On]()
	a := &Action[On]{Rule: functionRule(&f, convert.bodies, builtin)}
	f.run = func(s *Step, args Args) any {
		builtin(s, convert.fromArgs(s, &f, args))
		return nil
	}
	a.forms[builtinForm] = builtin
	a.forms[replacedForm] = func(s *Step, on On) {
		if !a.Replaced(s) {
			builtin(s, on)
			return
		}
		s.callReplacement(&a.Rule, convert.toArgs(s, &f, on))
	}
	return a
}

// Call calls the rule in force. Users' code may change or remove any body meanwhile.
func (a *Action[On]) Call(s *Step, on On) { a.forms[s.form&1](s, on) }

// A Result is what a Query gives: a verdict, points, or an int. That is the id
// of a body or the position of a choice, or else None.
type Result interface{ bool | []geom.Point | int }

// A Query is a function rule that gives a result.
type Query[On Operands, R Result] struct {
	Rule
	forms [2]func(*Step, On) R // indexed by ruleForm
}

// NewQuery returns the rule that f describes and builtin carries out.
func NewQuery[On Operands, R Result](f Function, builtin func(s *Step, on On) R) *Query[On, R] {
	convert := converterOf[On]()
	q := &Query[On, R]{Rule: functionRule(&f, convert.bodies, builtin)}
	f.run = func(s *Step, args Args) any { return f.showResult(s, builtin(s, convert.fromArgs(s, &f, args))) }
	q.forms[builtinForm] = builtin
	q.forms[replacedForm] = func(s *Step, on On) R {
		if !q.Replaced(s) {
			return builtin(s, on)
		}
		args := convert.toArgs(s, &f, on)
		value := s.callReplacement(&q.Rule, args)
		if args.Body.State() == Removed || args.Other.w != nil && args.Other.State() == Removed {
			value = nil
		}
		return resultOf[R](&f, value)
	}
	return q
}

// Call calls the rule in force. Users' code may change or remove any body
// meanwhile; about a body that it removed, the result is false, empty or None.
func (q *Query[On, R]) Call(s *Step, on On) R { return q.forms[s.form&1](s, on) }

// A ruleForm says how function rules are called. Choosing by an index keeps Call small enough to be inlined.
type ruleForm uint8

const (
	builtinForm  ruleForm = iota // no rule is replaced, so each goes straight to its built-in code
	replacedForm                 // each first looks for a replacement
)

// Replaced reports whether users' code is in force for a function rule. A game
// asks only to know whether an index may spare it calls of the built-in rule.
func (r *Rule) Replaced(s *Step) bool {
	return s.form == replacedForm && s.config.replacements[r.id] != nil
}

func functionRule(f *Function, bodies int, builtin any) Rule {
	f.bodies = bodies
	f.code = reflect.ValueOf(builtin)
	return Rule{Param: param.Param{Name: f.Name, Doc: f.Doc}, Builtin: f, id: None}
}

// showResult turns a Result into the value that users see.
func (f *Function) showResult(s *Step, result any) any {
	n, isInt := result.(int)
	switch {
	case !isInt:
		return result
	case n == None:
		return nil
	case f.Result.Type == param.Choice:
		return f.Result.Choices[n]
	}
	return s.Body(f.resultKind, n)
}

// resultOf is the reverse of showResult.
func resultOf[R Result](f *Function, value any) R {
	var result R
	n, isInt := any(&result).(*int)
	if !isInt {
		result, _ = value.(R)
		return result
	}
	switch value := value.(type) {
	case string:
		*n = slices.Index(f.Result.Choices, value)
	case Body:
		*n = value.ID()
	default:
		*n = None
	}
	return result
}

// callReplacement calls users' code for a rule, and returns its checked result if the rule only reads.
func (s *Step) callReplacement(rule *Rule, args Args) any {
	w := s.world
	r := s.config.replacements[rule.id]
	outer := w.calling
	w.calling = r.origin
	if s.phase != idle {
		w.recorder.dirty = true
	}
	result, err := r.Func(args)
	must(err)
	result, err = rule.Builtin.acceptResult(w, result)
	if err != nil {
		s.Fail(fmt.Errorf("rule %s returned the wrong value: %w", rule.Name, err))
	}
	w.calling = outer
	return result
}

func (f *Function) acceptResult(w *World, result any) (any, error) {
	switch {
	case f.Result == nil || f.Effect != Reads:
		return nil, nil
	case result == nil && f.Result.Type == param.Boolean:
		return false, nil
	case result == false && f.Result.Optional: // as `test and "left"` gives
		return nil, nil
	}
	return CheckValue(w, f.Result, result)
}

func (g *Game) defineRules() error {
	return defineEach("rule", g.Rules, func(id int, r *Rule) (err error) {
		if err := r.claim(g); err != nil {
			return err
		}
		r.id = id
		if r.Builtin != nil {
			return r.Builtin.define(g)
		}
		if !packable(&r.Param) {
			return fmt.Errorf("got a %s, want a number, a boolean or a choice", r.Want())
		}
		r.Optional = false
		r.Default, err = r.Check(r.Default)
		return err
	})
}

// packable reports whether the values of p can be kept in a float64, as rules and events keep them.
func packable(p *param.Param) bool {
	return p.IsNumber() || p.Type == param.Boolean || p.Type == param.Choice && len(p.Choices) > 0
}

// pack returns a number as it is, a boolean as 0 or 1, and a choice as its position.
func pack(p *param.Param, value any) float64 {
	switch v := value.(type) {
	case bool:
		if v {
			return 1
		}
		return 0
	case string:
		return float64(slices.Index(p.Choices, v))
	}
	return value.(float64)
}

func unpack(p *param.Param, x float64) any {
	switch p.Type {
	case param.Boolean:
		return x != 0
	case param.Choice:
		return p.Choices[int(x)]
	}
	return x
}
