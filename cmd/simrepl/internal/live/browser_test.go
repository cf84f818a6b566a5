package live_test

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"simrepl/sim/testenv"
)

// A tab is a page in headless Chromium.
type tab struct {
	testing.TB
	ctx context.Context
}

func openTab(t testing.TB, address string) tab {
	options := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(testenv.Program(t, "chromium")),
		chromedp.WindowSize(1440, 900),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
	}
	for _, flag := range strings.Fields("headless disable-gpu disable-quic no-first-run " +
		"disable-background-networking disable-component-update disable-sync") {
		options = append(options, chromedp.Flag(flag, true))
	}
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	ctx, stop = context.WithTimeout(ctx, 3*time.Minute)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx)
	t.Cleanup(stop)
	page := tab{t, ctx}
	page.do(chromedp.Navigate(address))
	eval[bool](page, `window.$ = (selector) => document.querySelector(selector);
		window.text = (selector) => $(selector)?.textContent ?? "";
		window.time = () => parseInt(text("#clock"));
		window.playing = () => $("#play").ariaLabel === "Pause";
		window.faults = [];
		for (const kind of ["error", "unhandledrejection"])
			addEventListener(kind, (e) => faults.push(String(e.message ?? e.reason)));
		true`)
	page.await(`time() >= 0`)
	t.Cleanup(func() {
		if faults := eval[string](page, `faults.join("; ")`); faults != "" {
			t.Errorf("errors on the page: %s", faults)
		}
	})
	return page
}

func (p tab) do(actions ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	if err := chromedp.Do(p.ctx, actions...); err != nil {
		p.Fatal(err)
	}
}

func eval[T any](p tab, script string) T {
	p.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
	if err != nil {
		p.Fatalf("%s: %v", script, err)
	}
	return value
}

func (p tab) await(condition string) {
	p.Helper()
	for began := time.Now(); !eval[bool](p, "Boolean("+condition+")"); time.Sleep(10 * time.Millisecond) {
		if time.Since(began) > patience {
			p.Fatalf("still not %s; the page says:\n%s", condition, eval[string](p, "document.body.innerText"))
		}
	}
}

// at returns the point that lies given shares of the way across and down an element.
func (p tab) at(selector string, across, down float64) (x, y float64) {
	box := eval[struct{ X, Y, Width, Height float64 }](p,
		fmt.Sprintf("$(%q).getBoundingClientRect().toJSON()", selector))
	return box.X + across*box.Width, box.Y + down*box.Height
}

func (p tab) click(selector string) { p.do(chromedp.MouseClickXY(p.at(selector, 0.5, 0.5))) }

func (p tab) dragSlider(from, to float64) {
	x, y := p.at("#slider", from, 0.5)
	end, _ := p.at("#slider", to, 0.5)
	p.do(chromedp.MouseEvent(chromedp.MousePressed, x, y, chromedp.ButtonLeft, chromedp.ClickCount(1)),
		chromedp.MouseEvent("mouseMoved", (x+end)/2, y, chromedp.ButtonLeft),
		chromedp.MouseEvent("mouseMoved", end, y, chromedp.ButtonLeft),
		chromedp.MouseEvent(chromedp.MouseReleased, end, y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
}

// duel is Lua for a bird whose flight takes minutes to play, and a pig in the middle of the field.
const duel = `w = sim.birds.new{min_speed = 0}; ` +
	`w:add_bird{name = "</script><b>Hawk\27[2J", x = 100, y = 900, radius = 20, dx = 0.1, dy = 0}; ` +
	`w:add_pig{name = "<img src=x>", x = 500, y = 500, radius = 80}; `

func TestLivePage(t *testing.T) {
	u := viewing(t, duel+"sim.view(w)")
	page := openTab(t, u.address)

	t.Log("play and pause")
	page.click("#play")
	page.await(`playing() && time() >= 20`)
	page.click("#play")
	page.await(`!playing()`)
	paused, _ := strconv.Atoi(u.enter("w.time"))
	page.await(fmt.Sprint(`time() === `, paused))
	time.Sleep(150 * time.Millisecond)
	u.expect("w.time", fmt.Sprint(paused))

	t.Log("names stay text")
	page.await(`text(".transcript li").includes("</script><b>Hawk\\x1b[2J starts") && !$("main b, main img")`)

	t.Log("drag the slider back")
	page.dragSlider(0.99, 0.25)
	page.await(fmt.Sprintf(`Math.abs(time() - %d / 4) <= 1`, paused))
	rewound := eval[int](page, "time()")
	u.expect("w.time", fmt.Sprint(rewound))

	t.Log("step by key, and inspect by click and by key")
	page.do(chromedp.KeyEvent(kb.ArrowRight))
	page.await(fmt.Sprint(`time() === `, rewound+1))
	page.click(".screen canvas")
	page.await(`text(".inspector h3") === "pig <img src=x>" && text(".inspector dl").includes("radius80")`)
	page.do(chromedp.KeyEvent("b"))
	page.await(`text(".inspector h3").startsWith("bird ")`)

	t.Log("change a rule by its control")
	eval[bool](page, `$("[name=width]").focus(), $("[name=width]").select(), true`)
	page.do(chromedp.KeyEvent("1250" + kb.Enter))
	page.await(`text(".rules .changed") === "width"`)
	u.expect("w.rules.width", "1250")

	t.Log("a rule typed while it plays takes effect")
	page.click("#play")
	page.await(`playing()`)
	u.expect(`w.rules.move = function(bird) bird.y = 777 end`, "")
	page.await(`playing() && text(".inspector dl").includes("y777") && ` +
		`text(".rules .function").startsWith("move")`)
	page.await(`$(".rules .function").offsetTop < $("[name=width]").offsetTop`)

	t.Log("an error in a rule pauses and shows")
	u.expect(`w.rules.move = function(bird) error("<i>oops") end`, "")
	page.await(`!playing() && !$("#error").hidden && text("#error").includes("<i>oops") && ` +
		`text("#error").includes("the step was undone")`)
	u.expect(`w.rules.move = nil`, "")
	page.await(`$("#error").hidden`)

	t.Log("light and dark")
	before := eval[string](page, `getComputedStyle(document.body).backgroundColor`)
	page.do(chromedp.KeyEvent("t"))
	page.await(fmt.Sprintf(`getComputedStyle(document.body).backgroundColor !== %q`, before))

	t.Log("it reconnects by itself")
	eval[bool](page, `window.working = fetch; `+
		`window.fetch = () => Promise.reject(new TypeError("no connection")); true`)
	u.enter("w.quiet = true; w:seek(3)")
	page.await(`$("#connection.lost")`)
	u.enter("w:seek(2)")
	eval[bool](page, `window.fetch = working; true`)
	page.await(`!$("#connection.lost") && time() === 2`)
}

func TestExportedPagePlaysFromAFile(t *testing.T) {
	u := newUser(t)
	u.expect(duel+`w.quiet = true; w.birds[1].dx = 20; w:run(); w:export("run.html"); print(w.time)`, "45")
	u.quit()
	page := openTab(t, (&url.URL{Scheme: "file", Path: filepath.ToSlash(filepath.Join(u.dir, "run.html"))}).String())
	const picture = `$(".screen canvas").toDataURL()`
	first := eval[string](page, picture)
	page.do(chromedp.KeyEvent(" "))
	page.await(`time() === 45 && !playing() && text(".outcome").includes("pigs") && ` +
		`text(".transcript ol").includes("<img src=x>") && !$("main b, main img")`)
	if eval[string](page, picture) == first {
		t.Error("the picture did not change")
	}
	page.dragSlider(0.99, 0.2)
	page.await(`time() === 9 && document.querySelectorAll(".transcript li").length === 1`)
	page.click(".screen canvas")
	page.await(`text(".inspector h3") === "pig <img src=x>"`)
	page.do(chromedp.KeyEvent(kb.Escape), chromedp.KeyEvent(kb.Home))
	page.await(fmt.Sprintf(`%s === %q`, picture, first))
}

func TestALongTitleLeavesRoomForTheTime(t *testing.T) {
	u := newUser(t)
	u.expect(duel+`w.quiet = true; w:step(); w:export("run.html", {title = ("long "):rep(50)})`, "")
	u.quit()
	page := openTab(t, (&url.URL{Scheme: "file", Path: filepath.ToSlash(filepath.Join(u.dir, "run.html"))}).String())
	page.await(`$(".time").getBoundingClientRect().right <= $(".side").getBoundingClientRect().left`)
}

// BenchmarkPage counts the new frames that the live page paints in a second, with 1,000 moving bodies.
func BenchmarkPage(b *testing.B) {
	u := viewing(b, swarm(1000)+"sim.view(w)")
	page := openTab(b, u.address)
	u.send(`{"do": "speed", "value": 120}`)
	u.send(`{"do": "play"}`)
	page.await(`time() > 60`)
	frames, seconds := 0, 0.0
	for b.Loop() {
		frames += eval[int](page, `new Promise((resolve) => {
			let frames = 0;
			new MutationObserver(() => frames++).observe($("#clock"), { childList: true });
			setTimeout(() => resolve(frames), 3000);
		})`)
		seconds += 3
	}
	b.ReportMetric(float64(frames)/seconds, "frames/s")
}
