"""An extractor for neo4j-graphrag's pipelines, with no LLM. It needs the extra `neo4j-graphrag`."""

import asyncio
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
        TextChunks,
    )
except ImportError as error:
    raise ImportError(
        "bridgegraph.neo4j_graphrag needs: pip install 'bridgegraph[neo4j-graphrag]'"
    ) from error
from pydantic import validate_call

from bridgegraph import Resolver
from bridgegraph._adapting import Resolved, Text, opened, resolved
from bridgegraph._graphs import Identities, has_proper_name, plain_graph
from bridgegraph._joining import joined

__all__ = ["BridgingExtractor"]


class BridgingExtractor(EntityRelationExtractor):
    """It reads a document's chunks as one text, so that entities and links reach across them.

    A named thing has the same `identity` in all documents that this object has read, so give an
    entity resolver that property to compare. By `proper_name` it would merge namesakes, and by
    `name` every "the roof".

    `options` are those of `Resolver`, for use without a `resolver`.
    """

    def __init__(
        self, resolver: Resolver | None = None, *, create_lexical_graph: bool = True, **options: Any
    ) -> None:
        super().__init__(create_lexical_graph=create_lexical_graph)
        self.resolver, self.options = resolver, options
        self._identities = Identities()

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
        name = document_info.path if document_info else "The document"
        result, ranges = await asyncio.to_thread(
            self._resolve, name, [chunk.text for chunk in ordered]
        )
        [identities] = self._identities.of([result])
        nodes, edges = plain_graph(result.resolution, f"{ordered[0].chunk_id}:", identities)
        names = {
            identities[e.id].id if e.id in identities else f"{ordered[0].chunk_id}:{e.id}": e.name
            for e in result.resolution.entities
            if has_proper_name(e, result.resolution)
        }
        for plain in nodes:
            node = Neo4jNode(id=plain.id, label=plain.label, properties=plain.properties)
            if plain.id in names:
                node.properties["proper_name"] = names[plain.id]
            graph.nodes.append(node)
            graph.relationships += [
                builder.create_node_to_chunk_rel(node, chunk.chunk_id)
                for chunk, extent in zip(ordered, ranges, strict=True)
                if (self.create_lexical_graph or lexical_graph_config)
                and any(offset in extent for offset in plain.offsets)
            ]
        graph.relationships += [
            Neo4jRelationship(
                start_node_id=edge.source,
                end_node_id=edge.target,
                type=edge.type,
                properties=edge.properties,
            )
            for edge in edges
        ]
        return graph

    def _resolve(self, name: str, chunks: list[str]) -> tuple[Resolved, list[range]]:
        """The result for the whole text, and where each chunk lies in that."""
        text, ranges = joined(chunks)
        with opened(self.resolver, self.options) as resolver:
            [result] = resolved([Text(name, text)], resolver)
        return result, ranges
