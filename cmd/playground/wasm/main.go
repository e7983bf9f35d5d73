//go:build js && wasm

// Command wasm is the engine as the page's worker runs it. The worker's script
// provides skiffReply, and is given skiffRequest. Each takes a message as JSON,
// and then the bytes of its file, if it has one.
package main

import (
	"context"
	"encoding/json"
	"syscall/js"

	"skiff/cmd/playground/engine"
)

func main() {
	// The page sends a request only when the last is done, or has asked for it.
	requests := make(chan engine.Request, 1)
	js.Global().Set("skiffRequest", js.FuncOf(func(_ js.Value, args []js.Value) any {
		requests <- decode(args[0], args[1])
		return nil
	}))
	engine.Serve(context.Background(), requests, send)
}

func decode(text, data js.Value) engine.Request {
	request := engine.Request{Data: make([]byte, data.Length())}
	js.CopyBytesToGo(request.Data, data)
	if err := json.Unmarshal([]byte(text.String()), &request); err != nil {
		panic(err) // the page reports it, and starts another worker
	}
	return request
}

func send(reply engine.Reply) {
	text, err := json.Marshal(reply)
	if err != nil {
		panic(err)
	}
	data := js.Global().Get("Uint8Array").New(len(reply.Data))
	js.CopyBytesToJS(data, reply.Data)
	js.Global().Call("skiffReply", string(text), data)
}
