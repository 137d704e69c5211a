package config

import "audit/internal/fault"

// A Server says how to reach a running server.
type Server struct {
	Command []string `key:"command" doc:"The program that serves over stdio, with its arguments."`
	URL     string   `key:"url" doc:"The address of a server that is already running."`
}

// IsLive reports whether the surface is a running server, which static commands pass over.
func (s *Server) IsLive() bool { return len(s.Command) > 0 || s.URL != "" }

func (s *Surface) validateServer() error {
	if len(s.Command) > 0 && s.URL != "" {
		return fault.At(s.At("url"), "a surface has `command` or `url`, not both; remove one")
	}
	return nil
}
