# Only what gives a type to a later call, or what any object has. A signature holds for every method on its line.

class Object
  def initialize; end; def puts; end; def print; end; def p; end; def pp; end; def warn; end; def raise; end
  def fail; end; def require; end; def require_relative; end; def load; end; def autoload; end; def loop; end
  def catch; end; def throw; end; def sleep; end; def exit; end; def abort; end; def system; end; def lambda; end
  def proc; end; def rand; end; def block_given?; end; def caller; end; def binding; end; def at_exit; end
  def __method__; end; def __dir__; end; def send; end; def public_send; end; def __send__; end; def method; end
  def methods; end; def respond_to?; end; def respond_to_missing?; end; def method_missing; end; def class; end
  def singleton_class; end; def is_a?; end; def kind_of?; end; def instance_of?; end; def nil?; end; def frozen?; end
  def eql?; end; def equal?; end; def hash; end; def object_id; end; def instance_variable_get; end
  def instance_variable_set; end; def instance_variable_defined?; end; def instance_variables; end
  def instance_eval; end; def instance_exec; end; def extend; end; def define_singleton_method; end; def enum_for; end
  def to_enum; end; def Array; end; def Integer; end; def Float; end; def String; end
  #: -> String
  def to_s; end; def inspect; end; def format; end; def sprintf; end
  #: -> self
  def dup; end; def clone; end; def freeze; end; def itself; end
  #: { (self) -> void } -> self
  def tap; end
  #: [R] { (self) -> R } -> R
  def then; end; def yield_self; end
  def self.include; end; def self.prepend; end; def self.attr; end; def self.attr_reader; end
  def self.attr_writer; end; def self.attr_accessor; end; def self.private; end; def self.public; end
  def self.protected; end; def self.module_function; end; def self.private_constant; end
  def self.private_class_method; end; def self.alias_method; end; def self.define_method; end
  def self.remove_method; end; def self.undef_method; end; def self.class_eval; end; def self.module_eval; end
  def self.class_exec; end; def self.const_get; end; def self.const_set; end; def self.const_defined?; end
  def self.constants; end; def self.instance_method; end; def self.instance_methods; end
  def self.method_defined?; end; def self.superclass; end; def self.ancestors; end; def self.included; end
  def self.extended; end; def self.inherited; end; def self.allocate; end
  #: -> String
  def self.name; end
end

module Comparable
  def between?; end; def clamp; end
end

#: [E]
module Enumerable
  #: { (E) -> void } -> self
  def each; end; def reverse_each; end
  #: { (E, Integer) -> void } -> self
  def each_with_index; end
  #: [M] (M) { (E, M) -> void } -> M
  def each_with_object(a); end
  #: { (untyped, E) -> void } -> untyped
  def inject; end; def reduce; end
  #: [R] { (E) -> R } -> Array[R]
  def map; end; def collect; end; def filter_map; end
  #: [R] { (E) -> Array[R] } -> Array[R]
  def flat_map; end
  #: { (E) -> void } -> Array[E]
  def select; end; def filter; end; def find_all; end; def reject; end; def sort_by; end; def take_while; end
  #: { (E) -> void } -> Array[E]
  def drop_while; end; def uniq; end; def grep; end; def grep_v; end; def take; end; def drop; end; def to_a; end
  #: { (E) -> void } -> Array[E]
  def entries; end
  #: { (E, E) -> void } -> Array[E]
  def sort; end
  #: { (E) -> void } -> E
  def find; end; def detect; end; def first; end; def min; end; def max; end; def min_by; end; def max_by; end
  #: { (E) -> void } -> bool
  def any?; end; def all?; end; def none?; end; def one?; end; def include?; end; def member?; end
  #: { (E) -> void } -> untyped
  def count; end; def sum; end; def to_h; end; def find_index; end
  #: { (E) -> void } -> Hash[untyped, Array[E]]
  def group_by; end
  #: { (E) -> void } -> Array[Array[E]]
  def partition; end
  #: { (Array[E]) -> void } -> untyped
  def each_slice; end; def each_cons; end
  #: -> Set[E]
  def to_set; end
  def zip; end; def lazy; end
end

#: [E]
class Array
  #: Enumerable[E]
  include Enumerable
  #: { (E) -> void } -> E
  def []; end; def at; end; def last; end; def pop; end; def shift; end; def sample; end
  #: [D] (untyped, D) { (Integer) -> D } -> E | D
  def fetch(a, b); end
  #: { (E) -> void } -> E
  def delete; end; def delete_at; end
  #: { (E) -> void } -> self
  def <<; end; def push; end; def unshift; end; def -; end; def &; end; def compact; end; def reverse; end
  #: { (E) -> void } -> self
  def rotate; end; def shuffle; end; def slice; end; def select!; end; def reject!; end; def sort_by!; end
  #: { (E) -> void } -> self
  def delete_if; end; def keep_if; end
  #: [O] (Array[O]) -> Array[E | O]
  def +(a); end; def |(a); end; def concat(a); end
  #: -> String
  def join; end
  #: -> Integer
  def size; end; def length; end
end

#: [E]
class Set
  #: Enumerable[E]
  include Enumerable
  #: -> self
  def <<; end; def add; end
end

#: [K, V]
class Hash
  #: Enumerable[[K, V]]
  include Enumerable
  #: -> V
  def []; end; def delete; end
  #: [D] (untyped, D) { (K) -> D } -> V | D
  def fetch(a, b); end
  #: -> Array[V]
  def values; end; def values_at; end
  #: -> Array[K]
  def keys; end
  #: { (V) -> void } -> self
  def each_value; end
  #: { (K) -> void } -> self
  def each_key; end
  #: { ([K, V]) -> void } -> self
  def each_pair; end; def select; end; def filter; end; def reject; end; def slice; end; def except; end
  #: { ([K, V]) -> void } -> self
  def compact; end
  #: -> Hash[untyped, untyped]
  def merge; end
  #: [R] { (V) -> R } -> Hash[K, R]
  def transform_values; end
  #: -> Integer
  def size; end; def length; end
end

class Range
  include Enumerable
end

class String
  #: -> String
  def +; end; def *; end; def %; end; def <<; end; def []; end; def slice; end; def strip; end; def lstrip; end
  #: -> String
  def rstrip; end; def chomp; end; def chop; end; def downcase; end; def upcase; end; def capitalize; end
  #: -> String
  def sub; end; def gsub; end; def tr; end; def delete; end; def delete_prefix; end; def delete_suffix; end
  #: -> String
  def squeeze; end; def reverse; end; def ljust; end; def rjust; end; def encode; end; def force_encoding; end
  #: -> Array[String]
  def split; end; def lines; end; def chars; end
  #: -> Integer
  def size; end; def length; end; def to_i; end; def index; end
  #: -> Symbol
  def to_sym; end
end

class Symbol
  #: -> Symbol
  def to_sym; end
end

class Integer
  #: -> Integer
  def +; end; def -; end; def *; end; def /; end; def %; end; def to_i; end; def abs; end
end

class Float
end

class Regexp
end

class Proc
  def call; end; def arity; end
end

class Struct
end

# An example group. Configuration can mix anything into it.
class RSpec
  def describe; end; def context; end; def it; end; def specify; end; def before; end; def after; end; def around; end
  def let; end; def let!; end; def subject; end; def expect; end; def is_expected; end; def allow; end
  def receive; end; def double; end; def instance_double; end; def eq; end; def be; end; def be_a; end
  def be_nil; end; def be_empty; end; def be_truthy; end; def be_falsey; end; def include; end; def match; end
  def raise_error; end; def change; end; def shared_examples; end; def it_behaves_like; end; def include_examples; end
  def include_context; end; def method_missing; end
end
