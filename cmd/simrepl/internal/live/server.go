// Package live serves the live page on loopback.
//
// The worlds belong to one goroutine, the command's. A request gives it one
// short piece of work at a time, and talks to the browser on a goroutine of its
// own, so no tab can hold the prompt up.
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

	"simrepl/cmd/simrepl/internal/cli"
	"simrepl/sim"
	"simrepl/sim/render/page"
)

// A server shows a host's worlds on one page.
type server struct {
	player
	host    *cli.Host
	address string // "127.0.0.1:port", or "" until it listens
	token   string
	worlds  []*viewed // these belong to the command's goroutine
}

// Attach makes sim.view work on a host. Nothing listens until its first call.
func Attach(h *cli.Host) {
	s := &server{host: h}
	h.View = func(worlds []*sim.World) (address string, err error) {
		if s.address == "" {
			if err := s.listen(); err != nil {
				return "", err
			}
		}
		s.show(worlds)
		return "http://" + s.address + "/" + s.token + "/", nil
	}
}

// listen serves a free port of the loopback address until the command ends.
func (s *server) listen() error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return fmt.Errorf("cannot serve the page: %w", err)
	}
	s.address = listener.Addr().String()
	s.token = rand.Text()
	s.changed = make(chan struct{})
	s.host.RefreshPage = s.refresh
	web := &http.Server{
		Handler:           s,
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       time.Minute,
		ErrorLog:          log.New(io.Discard, "", 0), // the terminal is the prompt's
	}
	go func() { _ = web.Serve(listener) }() // it ends with Close
	go s.play(s.host.Context)
	context.AfterFunc(s.host.Context, func() { web.Close() })
	return nil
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
	_, port, _ := net.SplitHostPort(s.address)
	switch origin := r.Header.Get("Origin"); {
	case r.Host != s.address && r.Host != "localhost:"+port:
		http.Error(w, "refused: this page is only served as "+s.address, http.StatusForbidden)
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
	if err := s.host.Request(r.Context(), func() { state = s.state(query.Get("bodies")) }); err != nil {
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
