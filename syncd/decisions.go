package syncd

// decisionRoutes adds the routes of the decision log.
func (s *Server) decisionRoutes(func(pattern string, needs need, h handler)) {}
