"""LangChain transformers. They need the extra `langchain`."""

import asyncio
import hashlib
from collections.abc import Sequence
from typing import Any

try:
    from langchain_core.documents import BaseDocumentTransformer, Document
    from langchain_neo4j.graphs.graph_document import GraphDocument, Node, Relationship
except ImportError as error:
    raise ImportError(
        "bridgegraph.langchain needs: pip install 'bridgegraph[langchain]'"
    ) from error

from bridgegraph import Resolution, Resolver
from bridgegraph._relations import relations, resolved

__all__ = ["BridgingChunker", "BridgingGraphTransformer"]


def _id(document: Document) -> str:
    return document.id or hashlib.sha256(document.page_content.encode()).hexdigest()[:16]


class BridgingChunker(BaseDocumentTransformer):
    """Cuts documents into passages that say in brackets what they leave unsaid.

    `options` are those of `Resolver`, for use without a `resolver`.
    """

    def __init__(
        self, resolver: Resolver | None = None, *, chunk_size: int = 1000, **options: Any
    ) -> None:
        self.resolver, self.chunk_size, self.options = resolver, chunk_size, options

    def transform_documents(self, documents: Sequence[Document], **_: Any) -> list[Document]:
        found = resolved([d.page_content for d in documents], self.resolver, self.options)
        return [
            Document(
                chunk.enriched,
                id=f"{_id(document)}#c{number}",
                # Plain values, which every vector store takes.
                metadata=document.metadata
                | {"start_index": chunk.start, "end_index": chunk.end, "original": chunk.text}
                | {"entities": "; ".join(entity["name"] for entity in chunk.entities)},
            )
            for document, own in zip(documents, found, strict=True)
            for number, chunk in enumerate(
                own.chunks(self.chunk_size, self.options.get("min_confidence"))
            )
        ]


class BridgingGraphTransformer:
    """As `LLMGraphTransformer`, with no LLM: the result goes to `add_graph_documents`.

    A node's id holds its document's, as two entities of one `name` need not be one thing.
    """

    def __init__(self, resolver: Resolver | None = None, **options: Any) -> None:
        self.resolver, self.options = resolver, options

    def convert_to_graph_documents(
        self, documents: Sequence[Document], config: object = None
    ) -> list[GraphDocument]:
        found = resolved([d.page_content for d in documents], self.resolver, self.options)
        return list(map(_graph, documents, found))

    async def aconvert_to_graph_documents(
        self, documents: Sequence[Document], config: object = None
    ) -> list[GraphDocument]:
        return await asyncio.to_thread(self.convert_to_graph_documents, documents)


def _graph(document: Document, found: Resolution) -> GraphDocument:
    nodes = {
        e.id: Node(id=f"{_id(document)}#{e.id}", type=e.type.title(), properties={"name": e.name})
        for e in found.entities
    }
    edges = [
        Relationship(
            source=nodes[r.subject], target=nodes[r.object], type=r.type, properties=r.properties
        )
        for r in relations(found)
    ]
    return GraphDocument(nodes=list(nodes.values()), relationships=edges, source=document)
