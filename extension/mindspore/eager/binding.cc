// The extension's Python module. `bind(name)` gives the function that runs one op.
//
// Such a function takes only arguments that are exactly as declared, and returns NotImplemented for any others.
// Converting them, or saying what is wrong, is left to _support/arguments.py.
#include <Python.h>

#include <optional>
#include <set>
#include <utility>

#include "extension/mindspore/definition/values.h"
#include "extension/mindspore/eager/run.h"
#include "extension/mindspore/graph/node.h"
#include "extension/mindspore/graph/writes.h"
#include "kernel/guards.h"
#include "opgen/internal/aclnn.h"
#include "opgen/release/views.h"

// Defined if the extension's sources have a PYBIND11_MODULE(MS_EXTENSION_NAME, ...).
extern "C" __attribute__((weak, visibility("default"))) PyObject *PyInit__native();

namespace opgen::internal {
namespace {

namespace ms = mindspore;
namespace py = pybind11;

// Null if `object` is not of that type.
ms::ValuePtr Parse(PyObject *object, Type type) {
  if (type.is_sequence()) {
    if (!(type.container == Container::kList ? PyList_Check(object) : PyTuple_Check(object))) return nullptr;
    ms::ValuePtrList items;
    for (const py::handle item : py::handle(object)) {
      items.push_back(Parse(item.ptr(), {type.element}));
      if (items.back() == nullptr) return nullptr;
    }
    return std::make_shared<ms::ValueTuple>(std::move(items));
  }
  const Element element = type.element == Element::kDType ? Element::kInt : type.element;
  if (element == Element::kTensor) {
    return ms::tensor::IsPyObjectTensorPy(object) ? ms::tensor::ConvertPyObjectToTensor(object) : nullptr;
  }
  const auto takes = [element](Element found) { return element == found || element == Element::kNumber; };
  if (PyBool_Check(object)) {
    return takes(Element::kBool) ? std::make_shared<ms::BoolImm>(object == Py_True) : nullptr;
  }
  if (PyLong_Check(object) && takes(Element::kInt)) {
    int overflow = 0;
    const int64_t value = PyLong_AsLongLongAndOverflow(object, &overflow);
    return overflow == 0 ? std::make_shared<ms::Int64Imm>(value) : nullptr;
  }
  if (PyFloat_Check(object) && takes(Element::kFloat)) return release::BoxFloat(PyFloat_AS_DOUBLE(object));
  if (PyUnicode_Check(object) && element == Element::kStr) {
    return std::make_shared<ms::StringImm>(std::string(py::reinterpret_borrow<py::str>(object)));
  }
  return nullptr;
}

bool NeedsPromotion(const ms::ops::OpDef &def, const ms::ValuePtrList &values) {
  ms::TypeId group_types[ms::kDTypeEmptyDefaultValue] = {};
  for (const ms::Signature &signature : def.signatures_) {
    if (signature.dtype == ms::kDTypeEmptyDefaultValue) continue;
    const auto *tensor = values[def.indexes_.at(signature.name)]->cast_ptr<ms::tensor::Tensor>();
    if (tensor == nullptr) continue;
    ms::TypeId &group_type = group_types[signature.dtype];
    if (group_type != ms::kTypeUnknown && group_type != tensor->data_type()) return true;
    group_type = tensor->data_type();
  }
  return false;
}

// Reading a tensor that is still to be inferred would put this thread to sleep, and waking takes longer than inferring.
// The pipeline's own wait spins.
void AwaitBuiltInOps() {
  ms::runtime::Pipeline &pipeline = ms::runtime::Pipeline::Get();
  if (pipeline.frontend_stage()->Empty()) return;
  const py::gil_scoped_release release;
  pipeline.WaitFrontend();
}

py::object Call(const Op &op, PyObject *const *objects, size_t count) {
  const OpTable &table = op.table();
  const auto not_implemented = [] { return py::reinterpret_borrow<py::object>(Py_NotImplemented); };
  if (count != table.arguments.size()) return not_implemented();
  AwaitBuiltInOps();
  ms::ValuePtrList values(count);
  for (size_t i = 0; i < count; ++i) {
    const bool is_absent = objects[i] == Py_None && table.arguments[i].is_optional;
    values[i] = is_absent ? ms::kNone : Parse(objects[i], table.arguments[i].type);
    if (values[i] == nullptr) return not_implemented();
  }
  if (NeedsPromotion(op.def(), values)) return not_implemented();

  Tensors outputs;
  {
    const py::gil_scoped_release release;
    outputs = RunEagerly(op, values);
  }
  const auto wrap = [&](size_t i) {
    if (table.overwritten_by(i) >= 0) return py::reinterpret_borrow<py::object>(objects[table.overwritten_by(i)]);
    return py::reinterpret_steal<py::object>(ms::tensor::Wrap(outputs.at(i)));
  };
  if (table.outputs.size() == 1 && !table.returns_sequence()) return wrap(0);
  py::tuple results(outputs.size());
  for (size_t i = 0; i < outputs.size(); ++i) results[i] = wrap(i);
  return std::move(results);
}

// MindSpore throws pybind11's exceptions, which stand for Python's.
template <typename Body>
PyObject *Translating(Body body) {
  try {
    return body().release().ptr();
  } catch (py::error_already_set &error) {
    error.restore();
  } catch (const py::builtin_exception &error) {
    error.set_error();
  } catch (const std::exception &error) {
    PyErr_SetString(PyExc_RuntimeError, error.what());
  } catch (...) {  // From a customize function or a view's.
    PyErr_SetString(PyExc_RuntimeError, "something was thrown that is no std::exception");
  }
  return nullptr;
}

PyObject *CallOp(PyObject *capsule, PyObject *const *objects, Py_ssize_t count) {
  const auto *op = static_cast<const Op *>(PyCapsule_GetPointer(capsule, nullptr));
  return Translating([&] { return Call(*op, objects, count); });
}

// MindSpore knows an op by its name alone, in the whole process.
void ClaimName(const Op &op) {
  static std::set<const Op *> claimed;
  if (claimed.count(&op) != 0) return;
  const std::string &name = op.def().name_;
  if (ms::ops::GetOpDef(name) != &op.def() || (op.has_kernel() && !RegisterGraphKernel(op))) {
    throw py::import_error("MindSpore or another extension already has an op named '" + name + "'. Give op '" +
                           op.name() + "' another with `class: {name: ...}`.");
  }
  if (aclnn_support != nullptr) aclnn_support->register_graph_kernel(op);
  RegisterFrontendInfer(op);
  claimed.insert(&op);
}

PyObject *Bind(PyObject *, PyObject *name) {
  static PyMethodDef call = {"call", reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(CallOp)), METH_FASTCALL,
                             nullptr};
  return Translating([name] {
    Op &op = Op::Named(py::str(name));
    ClaimName(op);
    const auto capsule = py::reinterpret_steal<py::object>(PyCapsule_New(&op, nullptr, nullptr));
    return py::reinterpret_steal<py::object>(PyCFunction_New(&call, capsule.ptr()));
  });
}

PyObject *HasHandWrittenModule(PyObject *, PyObject *) { return PyBool_FromLong(PyInit__native != nullptr); }

PyObject *SetWatchers(PyObject *, PyObject *arguments) {
  PyObject *meet = nullptr, *judge = nullptr;
  if (!PyArg_ParseTuple(arguments, "OO", &meet, &judge)) return nullptr;
  return PyUnicode_FromString(WatchWrites(meet, judge).c_str());
}

PyObject *MuteInference(PyObject *, PyObject *is_muted) {
  static std::optional<int> saved;
  int &level = ms::g_ms_submodule_log_levels[ms::SM_ANALYZER];
  if (saved) level = *std::exchange(saved, std::nullopt);
  if (is_muted == Py_True) saved = std::exchange(level, ms::kException);
  Py_RETURN_NONE;
}

PyObject *SetGuards(PyObject *, PyObject *arguments) {
  int is_guarded = 0, must_repeat = 0;
  if (!PyArg_ParseTuple(arguments, "pp", &is_guarded, &must_repeat)) return nullptr;
  GuardKernels(is_guarded, must_repeat);
  Py_RETURN_NONE;
}

PyObject *IsView(PyObject *, PyObject *object) {
  return Translating(
      [object] { return py::bool_(ms::tensor::ConvertPyObjectToTensor(object)->storage_info() != nullptr); });
}

PyObject *HasViews(PyObject *, PyObject *object) {
  return Translating([object] {
    const ms::tensor::TensorPtr tensor = ms::tensor::ConvertPyObjectToTensor(object);
    {
      const py::gil_scoped_release unlocked;
      ms::runtime::Pipeline::Get().WaitAll();  // A queued task may be all that keeps a view alive.
    }
    return py::bool_(release::IsShared(*tensor));
  });
}

// Null for a weight that is gone.
Tensors TensorsIn(py::handle list) {
  Tensors tensors;
  for (const py::handle item : list) {
    tensors.push_back(PyCapsule_CheckExact(item.ptr())
                          ? static_cast<Weight *>(PyCapsule_GetPointer(item.ptr(), nullptr))->lock()
                          : ms::tensor::ConvertPyObjectToTensor(item.ptr()));
  }
  return tensors;
}

PyObject *FindSharedTensor(PyObject *, PyObject *arguments) {
  PyObject *written = nullptr, *read = nullptr;
  if (!PyArg_ParseTuple(arguments, "OO", &written, &read)) return nullptr;
  return Translating([=] { return py::int_(FindShared(TensorsIn(written), TensorsIn(read))); });
}

PyObject *ForgetHistory(PyObject *, PyObject *object) {
  return Translating([object] {
    ms::tensor::ConvertPyObjectToTensor(object)->set_auto_grad_meta_data(nullptr);
    return py::none();
  });
}

}  // namespace
}  // namespace opgen::internal

PyMODINIT_FUNC PyInit__opgen() {
  for (const auto &[name, op] : opgen::internal::Op::All()) {
    if (op->is_built_in() && op->has_kernel()) opgen::internal::ReplaceCpuKernel(*op);
  }
  static PyMethodDef methods[] = {
      {"bind", opgen::internal::Bind, METH_O, nullptr},
      {"has_hand_written_module", opgen::internal::HasHandWrittenModule, METH_NOARGS, nullptr},
      {"watch_writes", opgen::internal::SetWatchers, METH_VARARGS, nullptr},
      {"mute_inference", opgen::internal::MuteInference, METH_O, nullptr},
      {"guard_kernels", opgen::internal::SetGuards, METH_VARARGS, nullptr},
      {"is_view", opgen::internal::IsView, METH_O, nullptr},
      {"has_views", opgen::internal::HasViews, METH_O, nullptr},
      {"find_shared", opgen::internal::FindSharedTensor, METH_VARARGS, nullptr},
      {"forget_history", opgen::internal::ForgetHistory, METH_O, nullptr},
      {},
  };
  static PyModuleDef module = {PyModuleDef_HEAD_INIT, "_opgen", nullptr, -1, methods, {}, {}, {}, {}};
  return PyModule_Create(&module);
}
