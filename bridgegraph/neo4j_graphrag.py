"""An extractor for neo4j-graphrag's pipelines, with no LLM. It needs the extra `neo4j-graphrag`."""

import asyncio
from collections.abc import Sequence
from typing import Any

try:
    from neo4j_graphrag.components.entity_relation_extractor import EntityRelationExtractor
    from neo4j_graphrag.components.lexical_graph import LexicalGraphBuilder
    from neo4j_graphrag.components.types import (
        DocumentInfo,
        LexicalGraphConfig,
        Neo4jGraph,
        Neo4jNode,
        Neo4jRelationship,
        TextChunk,
        TextChunks,
    )
except ImportError as error:
    raise ImportError(
        "bridgegraph.neo4j_graphrag needs: pip install 'bridgegraph[neo4j-graphrag]'"
    ) from error
from pydantic import validate_call

from bridgegraph import Resolver
from bridgegraph._relations import relations, resolved

__all__ = ["BridgingExtractor"]
MIN_OVERLAP = 12  # characters; less may be chance


class BridgingExtractor(EntityRelationExtractor):
    """It reads a document's chunks as one text, so that entities and links reach across them.

    `options` are those of `Resolver`, for use without a `resolver`.
    """

    def __init__(
        self, resolver: Resolver | None = None, *, create_lexical_graph: bool = True, **options: Any
    ) -> None:
        super().__init__(create_lexical_graph=create_lexical_graph)
        self.resolver, self.options = resolver, options

    @validate_call
    async def run(
        self,
        chunks: TextChunks,
        document_info: DocumentInfo | None = None,
        lexical_graph_config: LexicalGraphConfig | None = None,
        **kwargs: Any,
    ) -> Neo4jGraph:
        builder = LexicalGraphBuilder(lexical_graph_config or LexicalGraphConfig())
        graph = Neo4jGraph()
        if not (ordered := sorted(chunks.chunks, key=lambda chunk: chunk.index)):
            return graph
        if self.create_lexical_graph:
            graph = (await builder.run(chunks, document_info)).graph
        text, ranges = _joined(ordered)
        [found] = await asyncio.to_thread(resolved, [text], self.resolver, self.options)
        ids = {entity.id: f"{ordered[0].chunk_id}:{entity.id}" for entity in found.entities}
        for e in found.entities:
            node = Neo4jNode(id=ids[e.id], label=e.type.title(), properties={"name": e.name})
            graph.nodes.append(node)
            graph.relationships += [
                builder.create_node_to_chunk_rel(node, chunk.chunk_id)
                for chunk, own in zip(ordered, ranges, strict=True)
                if (self.create_lexical_graph or lexical_graph_config)
                and any(mention.head_start in own for mention in e.mentions)
            ]
        graph.relationships += [
            Neo4jRelationship(
                start_node_id=ids[r.subject],
                end_node_id=ids[r.object],
                type=r.type,
                properties=r.properties,
            )
            for r in relations(found)
        ]
        return graph


def _joined(chunks: Sequence[TextChunk]) -> tuple[str, list[range]]:
    """The text, with what chunks share only once, and where each chunk lies in it."""
    text, ranges = "", []
    for chunk in chunks:
        sizes = range(min(len(text), len(chunk.text)), MIN_OVERLAP - 1, -1)
        shared = next((size for size in sizes if text.endswith(chunk.text[:size])), 0)
        is_glued = text and not (shared or text[-1].isspace() or chunk.text[:1].isspace())
        text += " " * bool(is_glued) + chunk.text[shared:]
        ranges.append(range(len(text) - len(chunk.text), len(text)))
    return text, ranges
