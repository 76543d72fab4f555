"""Times a GCN and a GAT epoch in PyTorch Geometric and in graphmate, on one thread each.

An epoch is one training step, then one pass without dropout to score it. PyTorch Geometric runs the
usual way (dense features, an edge index), and with sparse features, and then with a sparse adjacency too.

There are 140 training and 500 validation nodes. PyTorch Geometric computes the whole graph, and graphmate
what those nodes depend on. So graphmate is also timed with a label on every node, where it skips nothing.

PyTorch Geometric 2.8 does not import under PyTorch 2.16; PyTorch 2.12 works.

    cargo build --release -p graphmate-benches --bin classify_epoch
    python benches/peers/classify_epoch.py DATA/graphs/cora
"""

import argparse
import gzip
import os
import statistics
import subprocess
import time
import warnings
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, dropout, elu, relu
from torch_geometric.nn import GATConv, GCNConv
from torch_geometric.utils import to_torch_csr_tensor, to_undirected

PROGRAM = Path(__file__).parents[2] / "target" / "release" / "classify_epoch"
TRAIN, VALIDATION = slice(0, 140), slice(140, 640)


@dataclass
class Data:
    features: Tensor
    edges: Tensor
    labels: Tensor


def read(folder: Path) -> Data:
    """A graph folder whose nodes are named 0, 1, 2 and so on. Rows of features sum to 1."""
    with gzip.open(folder / "features.svm.gz", "rt") as lines:
        rows = [line.split() for line in lines]
    cells = [(int(row[0]), cell.split(":")) for row in rows for cell in row[1:]]
    places = torch.tensor([(node, int(column) - 1) for node, (column, _) in cells]).T
    values = torch.tensor([float(value) for _, (_, value) in cells])
    values /= torch.zeros(len(rows)).index_add(0, places[0], values)[places[0]]
    features = torch.sparse_coo_tensor(places, values, (len(rows), int(places[1].max()) + 1)).coalesce()
    ends = torch.tensor([int(name) for name in (folder / "graph.edges").read_text().split()])
    named = dict(line.split() for line in (folder / "labels.tsv").read_text().splitlines())
    classes = sorted(set(named.values()))
    labels = torch.tensor([classes.index(named.get(str(node), classes[0])) for node in range(len(rows))])
    return Data(features, to_undirected(ends.view(-1, 2).T), labels)


class Network(torch.nn.Module):
    """Two layers with the sizes and rates of graphmate's defaults."""

    def __init__(self, model: str, width: int, classes: int) -> None:
        super().__init__()
        self.is_gcn = model == "gcn"
        self.rate = 0.5 if self.is_gcn else 0.6
        if self.is_gcn:
            self.first, self.second = GCNConv(width, 16, cached=True), GCNConv(16, classes, cached=True)
        else:
            self.first = GATConv(width, 8, heads=8, dropout=self.rate)
            self.second = GATConv(64, classes, dropout=self.rate)

    def thin(self, x: Tensor) -> Tensor:
        if x.layout == torch.strided:
            return dropout(x, self.rate, self.training)
        values = dropout(x.values(), self.rate, self.training)
        return torch.sparse_csr_tensor(x.crow_indices(), x.col_indices(), values, x.shape)

    def forward(self, x: Tensor, edges: Tensor) -> Tensor:
        hidden = self.first(self.thin(x), edges)
        logits: Tensor = self.second(self.thin(relu(hidden) if self.is_gcn else elu(hidden)), edges)
        return logits


def peer_milliseconds(model: str, data: Data, epochs: int) -> float:
    network = Network(model, data.features.shape[1], int(data.labels.max()) + 1)
    optimizer = torch.optim.Adam(network.parameters(), lr=0.01, weight_decay=5e-4)
    times = []
    for _ in range(epochs):
        start = time.process_time()
        network.train()
        optimizer.zero_grad()
        loss = cross_entropy(network(data.features, data.edges)[TRAIN], data.labels[TRAIN])
        torch.autograd.backward(loss)
        optimizer.step()
        network.eval()
        with torch.no_grad():
            cross_entropy(network(data.features, data.edges)[VALIDATION], data.labels[VALIDATION])
        times.append(time.process_time() - start)
    return 1e3 * statistics.median(times[1:])


def own_milliseconds(model: str, folder: Path, *flags: str) -> float:
    command = [str(PROGRAM), str(folder), "--models", model, *flags]
    table = subprocess.check_output(command, env=os.environ | {"RAYON_NUM_THREADS": "1"}, text=True)
    return float(table.splitlines()[-1].split("|")[2])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, help="holds graph.edges, features.svm.gz and labels.tsv")
    parser.add_argument("--epochs", type=int, default=20, help="how many epochs of the peer to time")
    parser.add_argument("--sparse-only", action="store_true", help="leave out the dense features")
    options = parser.parse_args()
    torch.set_num_threads(1)
    warnings.filterwarnings("ignore", message="Sparse")

    data = read(options.folder)
    sparse = data.features.to_sparse_csr()
    adjacency = to_torch_csr_tensor(data.edges, size=len(data.labels))
    forms = {} if options.sparse_only else {"usual": Data(data.features.to_dense(), data.edges, data.labels)}
    forms["sparse features"] = Data(sparse, data.edges, data.labels)
    forms["sparse features and adjacency"] = Data(sparse, adjacency, data.labels)

    print("| Model | PyTorch Geometric's input | Its CPU ms | graphmate's | Ratio |", end="")
    print(" With all labels | Ratio |\n|---|---|---|---|---|---|---|")
    for model in ["gcn", "gat"]:
        own = [own_milliseconds(model, options.folder, *flags) for flags in [[], ["--all-labels"]]]
        for name, form in forms.items():
            peer = peer_milliseconds(model, form, options.epochs)
            cells = " | ".join(f"{each:.2f} | {peer / each:.1f}" for each in own)
            print(f"| {model} | {name} | {peer:.1f} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
