use graphmate_classify::{ClassifyError, Model, TrainedClassifier};
use graphmate_gnn::{ModelFile, Weights};
use graphmate_graph::{Column, Features, Matrix};

use crate::{Sample, class_of, quick};

fn reloaded(model: &TrainedClassifier) -> TrainedClassifier {
    TrainedClassifier::from_file(ModelFile::from_bytes(&model.to_file().unwrap().to_bytes()).unwrap())
        .unwrap()
}

#[test]
fn a_reloaded_model_gives_the_same_bits() {
    let sample = Sample::new(1);
    for model in Model::ALL {
        let fit = quick(model, 5).fit(&sample.task()).unwrap();
        assert!(
            reloaded(&fit.model).predict(&sample.graph, &sample.features).unwrap() == fit.prediction,
            "{model}"
        );
    }
    let foreign = ModelFile::new("faros", &(), &Weights::seeded(0)).unwrap();
    assert!(matches!(TrainedClassifier::from_file(foreign), Err(ClassifyError::File(_))));
}

#[test]
fn a_model_labels_a_graph_that_it_has_not_seen() {
    let (model, other) = (quick(Model::Sicat, 80).fit(&Sample::new(1).task()).unwrap().model, Sample::new(2));
    let prediction = model.predict(&other.graph, &other.features).unwrap();
    let right = other.graph.nodes().filter(|&node| prediction.label(node) == class_of(node)).count();
    assert!(right > 140, "{right} of 180");
    let narrow = Features::dense(Matrix::zeros(180, 2)).unwrap();
    assert!(matches!(
        model.predict(&other.graph, &narrow),
        Err(ClassifyError::FeatureWidth { found: 2, expected: 60 })
    ));
}

#[test]
fn named_columns_may_come_in_any_order() {
    let Sample { graph, features } = Sample::new(1);
    let words = features.to_dense();
    // Column 0 is a measurement, 1 to 59 are the values of a category, and any other is new to the model.
    let table = |columns: Vec<usize>| {
        let value = |node, at: usize| match columns[at] {
            0 => node as f32,
            word => words[(node, word % 60)],
        };
        let name = |&column: &usize| {
            Column::from(if column == 0 { "size".into() } else { format!("word={column}") })
        };
        let names: Vec<Column> = columns.iter().map(name).collect();
        Features::dense(Matrix::from_fn(180, columns.len(), value)).unwrap().with_columns(names).unwrap()
    };
    let sample = Sample { graph, features: table((0..60).collect()) };
    let fit = quick(Model::Gcn, 5).fit(&sample.task()).unwrap();
    let model = reloaded(&fit.model);
    let predict = |columns: Vec<usize>| model.predict(&sample.graph, &table(columns));
    assert!(predict((0..65).rev().collect()).unwrap() == fit.prediction);
    assert!(predict((0..58).collect()).is_ok());
    assert!(
        predict((1..61).collect()).unwrap_err().to_string().contains("\"size\", which these features lack")
    );

    assert_eq!(model.column_differences(&table((0..60).rev().collect())), None);
    let differences = model.column_differences(&table((0..59).chain([70]).collect())).unwrap();
    assert_eq!(
        (differences.unknown, differences.absent),
        (vec!["word=70".to_owned().into()], vec!["word=59".to_owned().into()])
    );
}
