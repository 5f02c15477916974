"""A real llama.cpp server on loopback, with the smallest chat model that its makers publish."""

import json
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import httpx
from safetensors import safe_open
from support import free_port, need, unavailable, wait_for

from kg.support.files import replacing
from kg.support.paths import cache_dir

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")


def model_file():
    """Its makers publish it as safetensors, and llama.cpp reads only GGUF."""
    target = cache_dir("test-models") / "smollm2-135m-instruct-f32.gguf"
    if not target.exists():
        hub = need("huggingface_hub")
        try:
            [folder] = {Path(hub.hf_hub_download(MODEL, name)).parent for name in FILES}
        except OSError as error:
            unavailable(f"{MODEL} cannot be fetched: {error}")
        with replacing(target) as scratch:
            convert(folder, scratch)
    return target


def convert(folder, target):
    gguf, _ = need("gguf"), need("torch")  # NumPy cannot read bfloat16
    config, tokenizer, chat = (json.loads((folder / name).read_text("utf-8")) for name in FILES[:3])
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    add_vocabulary(gguf, writer, tokenizer)
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_chat_template(chat["chat_template"])
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    with safe_open(folder / FILES[3], framework="pt") as tensors:
        for name in tensors.keys():  # noqa: SIM118
            values = tensors.get_tensor(name).float().numpy()
            # llama.cpp rotates neighbouring dimensions, and not the two halves of a head.
            if count := heads.get(name.split(".")[-2]):
                halves = values.reshape(count, 2, -1, values.shape[1])
                values = halves.swapaxes(1, 2).reshape(values.shape)
            writer.add_tensor(names.get_name(name, try_suffixes=(".weight",)), values)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def add_vocabulary(gguf, writer, tokenizer):
    vocabulary, merges = tokenizer["model"]["vocab"], tokenizer["model"]["merges"]
    special = {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType["CONTROL" if t in special else "NORMAL"] for t in tokens]
    )
    writer.add_token_merges(merges)
    writer.add_add_bos_token(False)


@contextmanager
def llama_server(folder, *arguments):
    """Yields the URL of its API."""
    if not shutil.which("llama-server"):
        unavailable("llama-server is not installed; conda-forge has it, as llama.cpp")
    port, log = free_port(), folder / "llama.log"
    command = ["llama-server", "-m", model_file(), "--host", "127.0.0.1", "--port", str(port)]
    # Its threads spin while they wait for each other, so on a busy machine one is quickest.
    command += ["--threads", "1", "--parallel", "1", "--offline", *arguments]
    # conda-forge's build has no vector instructions for any numbers but float32.
    command += ["--cache-type-k", "f32", "--cache-type-v", "f32", "--flash-attn", "off"]

    def is_up():
        assert process.poll() is None, log.read_text()
        try:
            return httpx.get(f"http://127.0.0.1:{port}/health").is_success
        except httpx.TransportError:
            return False

    with log.open("w") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output)
    try:
        wait_for(is_up, "llama.cpp")
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        process.kill()
        process.wait()
