"""Where the server departs from pygls: every request gets a reply, and not every client may pull."""

import asyncio
import logging
from collections.abc import Generator
from concurrent.futures import Future
from typing import Any, NamedTuple

from lsprotocol import types
from pygls.capabilities import get_capability  # type: ignore[attr-defined]
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams, JsonRpcInvalidRequest
from pygls.protocol import LanguageServerProtocol, lsp_method

_Json = dict[str, Any]
_EMPTY_PARAMETERS: dict[str, _Json] = {
    types.INITIALIZED: {},
    types.WORKSPACE_DID_CHANGE_CONFIGURATION: {"settings": None},
}


class PlainJson(NamedTuple):
    """A result that goes out as it is. LSP's classes are slow for tens of thousands of items."""

    value: object


class Protocol(LanguageServerProtocol):
    # pygls's own copy of each document is too slow for large files, and splits lines at form feeds.
    lsp_text_document__did_open = None  # type: ignore[assignment]
    lsp_text_document__did_change = None  # type: ignore[assignment]
    lsp_text_document__did_close = None  # type: ignore[assignment]
    lsp_exit = None  # type: ignore[assignment]

    @lsp_method(types.INITIALIZE)
    def lsp_initialize(self, params: types.InitializeParams) -> Generator[Any, Any, types.InitializeResult]:
        result: types.InitializeResult = yield from super().lsp_initialize(params)
        if not self.client_pulls():
            result.capabilities.diagnostic_provider = None
        return result

    def client_pulls(self) -> bool:
        """One that could not be told to pull again, such as Neovim 0.11, would keep stale diagnostics."""
        can_pull = get_capability(self.client_capabilities, "text_document.diagnostic") is not None
        return can_pull and bool(
            get_capability(self.client_capabilities, "workspace.diagnostics.refresh_support")
        )

    def handle_message(self, message: Any) -> None:
        fields = message if isinstance(message, dict) else {}
        identifier = fields.get("id") if type(fields.get("id")) in (int, str) else None
        is_response = "method" not in fields and ("result" in fields or "error" in fields)
        is_notification = isinstance(fields.get("method"), str) and "id" not in fields
        try:
            if not is_response:
                self._screen(fields)
            structured = self._structured(fields)
        except JsonRpcException as refusal:
            if is_response and identifier is not None:
                self._handle_response(identifier, None, refusal.to_response_error())
            elif is_response or is_notification:
                logging.warning("mirls ignores a message: %s", refusal.message)
            else:
                self.refuse(identifier, refusal)
        else:
            super().handle_message(structured)

    def refuse(self, identifier: int | str | None, refusal: JsonRpcException) -> None:
        error = {"code": refusal.code, "message": refusal.message}
        self._send_data({"jsonrpc": self.VERSION, "id": identifier, "error": error})

    def _send_response(
        self, msg_id: int | str, result: Any = None, error: types.ResponseError | None = None
    ) -> None:
        if isinstance(result, PlainJson):
            self._send_data({"jsonrpc": self.VERSION, "id": msg_id, "result": result.value})
        else:
            super()._send_response(msg_id, result, error)

    def _run_generator(
        self, future: Future[Any] | None, *, gen: Generator[Any, Any, Any], result_future: Future[Any]
    ) -> None:
        """pygls runs a command in a task of its own, which it would neither cancel nor ever forget."""
        earlier = set(self._request_futures)
        super()._run_generator(future, gen=gen, result_future=result_future)
        for key in self._request_futures.keys() - earlier:
            if asyncio.isfuture(self._request_futures[key]):
                task = self._request_futures.pop(key)
                result_future.add_done_callback(lambda _, task=task: task.cancel())  # type: ignore[misc]

    def _screen(self, fields: _Json) -> None:
        method = fields.get("method")
        if fields.get("jsonrpc") != self.VERSION or not isinstance(method, str):
            raise JsonRpcInvalidRequest('a message needs `"jsonrpc": "2.0"` and a `method`')
        if type(fields.get("id", 0)) not in (int, str):
            raise JsonRpcInvalidRequest("an `id` must be a whole number or a string")
        is_initialized = self._workspace is not None
        if self._shutdown and method != types.EXIT:
            raise JsonRpcInvalidRequest(f"{method} came after shutdown")
        if is_initialized and method == types.INITIALIZE:
            raise JsonRpcInvalidRequest("the server is initialized already")
        if not is_initialized and method not in (types.INITIALIZE, types.EXIT):
            raise JsonRpcException(
                f"{method} came before initialize", types.ErrorCodes.ServerNotInitialized.value
            )

    def _structured(self, fields: _Json) -> Any:
        method = fields.get("method")
        given = fields.get("params")
        if method in _EMPTY_PARAMETERS and isinstance(given, dict | None):
            given = _EMPTY_PARAMETERS[method] | (given or {})
        try:
            return self.structure_message(fields | {"jsonrpc": self.VERSION, "params": given})
        except JsonRpcException:
            raise JsonRpcInvalidParams(
                f"{method or 'a response'} does not have the form that LSP gives it"
            ) from None
