package main

import (
	"os"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
)

// logFlags are shared by the commands that run until they are stopped.
type logFlags struct {
	LogLevel zapcore.Level `default:"info" help:"Least level to log: debug, info, warn or error."`
}

// logger writes to standard error: plain lines to a terminal, JSON elsewhere.
func (f logFlags) logger() *zap.Logger {
	config := zap.NewProductionEncoderConfig()
	config.EncodeTime = zapcore.ISO8601TimeEncoder
	config.EncodeDuration = zapcore.StringDurationEncoder
	encoder := zapcore.NewJSONEncoder(config)
	if isTerminal(os.Stderr) {
		encoder = zapcore.NewConsoleEncoder(config)
	}
	// Peers can cause log lines, so a flood of the same one is thinned.
	const perSecond, thenOneIn = 100, 1000
	return zap.New(zapcore.NewSamplerWithOptions(zapcore.NewCore(encoder, zapcore.Lock(os.Stderr), f.LogLevel), time.Second, perSecond, thenOneIn))
}
