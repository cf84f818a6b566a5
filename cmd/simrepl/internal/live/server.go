// Package live serves the live page on loopback.
//
// The worlds belong to one goroutine, the session's. A request gives it one
// short piece of work at a time, and talks to the browser on a goroutine of its
// own, so no tab can hold the session up.
package live

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"simrepl/cmd/simrepl/internal/session"
	"simrepl/sim"
	"simrepl/sim/render/page"
)

// A server shows a session's worlds on one page.
type server struct {
	player
	session *session.Session
	host    string // "127.0.0.1:port"
	token   string

	// The rest belongs to the session's goroutine.
	worlds    []*viewed
	cached    []byte // the last state, which serves every tab that asks for the same
	cachedFor string
}

// Attach makes sim.view work in a session. Nothing listens until its first call.
func Attach(to *session.Session) {
	var s *server
	to.View = func(worlds []*sim.World) (address string, err error) {
		if s == nil {
			s, err = start(to)
			if err != nil {
				return "", err
			}
			to.Changed = s.refresh
			to.Lingers = true
		}
		s.show(worlds)
		return "http://" + s.host + "/" + s.token + "/", nil
	}
}

// start serves a free port of the loopback address until the session ends.
func start(owner *session.Session) (*server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("cannot serve the page: %w", err)
	}
	s := &server{session: owner, host: listener.Addr().String(), token: rand.Text()}
	s.changed = make(chan struct{})
	web := &http.Server{
		Handler:           s,
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       time.Minute,
		ErrorLog:          log.New(io.Discard, "", 0), // the terminal is the prompt's
	}
	go func() { _ = web.Serve(listener) }() // it ends with Close
	go s.play(owner.Context)
	context.AfterFunc(owner.Context, func() { web.Close() })
	return s, nil
}

// ServeHTTP answers only requests that have the token and come from the page
// itself. The Host check stops a site whose name has been pointed at loopback.
func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Cache-Control", "no-store")
	header.Set("Referrer-Policy", "same-origin")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Content-Security-Policy", "frame-ancestors 'none'")

	token, name, hasSlash := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	_, port, _ := net.SplitHostPort(s.host)
	switch origin := r.Header.Get("Origin"); {
	case r.Host != s.host && r.Host != "localhost:"+port:
		http.Error(w, "refused: this page is only served as "+s.host, http.StatusForbidden)
	case origin != "" && origin != "http://"+r.Host:
		http.Error(w, "refused: the request comes from another site", http.StatusForbidden)
	case subtle.ConstantTimeCompare([]byte(token), []byte(s.token)) != 1:
		http.Error(w, "refused: open the whole address that simrepl printed", http.StatusForbidden)
	case !hasSlash:
		http.Redirect(w, r, "/"+s.token+"/", http.StatusFound)
	case r.Method == http.MethodGet && name == "":
		header.Set("Content-Type", "text/html; charset=utf-8")
		_ = page.WriteLive(w) // the tab may have gone
	case r.Method == http.MethodGet && name == "state":
		s.serveState(w, r)
	case r.Method == http.MethodPost && name == "command":
		s.serveCommand(w, r)
	default:
		http.NotFound(w, r)
	}
}

// serveState answers as soon as there is a newer state than the one that the page has.
func (s *server) serveState(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	if now, changed := s.current(); query.Get("after") == strconv.Itoa(now.version) {
		select {
		case <-changed:
		case <-r.Context().Done():
			return
		}
	}
	var state []byte
	if err := s.session.Do(r.Context(), func() { state = s.state(query.Get("bodies")) }); err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(state)))
	_, _ = w.Write(state) // the tab may have gone
}

func (s *server) serveCommand(w http.ResponseWriter, r *http.Request) {
	var c command
	err := json.NewDecoder(http.MaxBytesReader(w, r.Body, 4<<10)).Decode(&c)
	if err == nil {
		err = s.obey(r.Context(), c)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	w.WriteHeader(http.StatusNoContent)
}
