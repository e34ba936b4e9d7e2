"""What Laravel's classes, traits and interfaces may use of the project's classes that build on them.

An application may override any method of a base, so a pattern covers the base's whole interface, and errs on the wide
side.
"""

_QUEUED = (
    "handle|failed|middleware|retryUntil|backoff|tries|timeout|maxExceptions|failOnTimeout|displayName|tags|unique\\w+"
    "|queue|connection|delay|afterCommit|deleteWhenMissingModels|shouldBeEncrypted|shouldQueue|via\\w+|with\\w+|on\\w+"
    "|chain\\w*|allOn\\w+|dispatch\\w*|release|delete|fail|attempts|job|batch\\w*|subscribe|broadcast\\w*|socket"
    "|get\\w+PropertyValue|restore\\w+|debounce\\w+|deduplicat\\w+|messageGroup"
)
_MODEL = (
    # Accessors and the hooks of traits are found by their prefixes.
    "(get|set|new|boot|initialize|scope(?![A-Z])|resolve|to|from|as|cast|uses|fresh|load|save|update|delete|force|restor|touch"
    "|perform|query|relation|serialize|unique|with|route|receives|broadcast|prun|offset|merge|make|append|fill|replicate"
    "|increment|decrement|sync|attributes|original|qualify|has|morph|fire|register|flush|preferred|send"
    "|notif|(un)?readNotif|mark|refresh|push|create|destroy|transform|mutate|encrypt|join)\\w*"
    "|is(Not|Dirty|Clean|Fillable|Guarded|Relation|\\w+Castable|\\w+Attribute|ValidUniqueId)?|wasChanged|all|on|only|except"
    "|belongsTo(Many)?|can(not|t|Any)?|trashed|factory|observe|jsonSerialize|table|connection|primaryKey|keyType|incrementing|timestamps"
    "|guarded|hidden|visible|dates|dateFormat|perPage|dispatchesEvents|observables|exists|snakeAttributes|builder"
    "|collectionClass|remember\\w+|authPasswordName|(CREATED|UPDATED|DELETED)_AT"
)
_REQUEST = (
    "rules|authorize|messages|attributes|after|validat\\w+|\\w+Validat\\w+|(failed|passes)Authorization|safe|redirect\\w*"
    "|errorBag|stopOnFirstFailure|(get|set|has|is|expects|wants|accepts|merge|offset|create|full|flash|when)\\w*"
    "|all|input|only|except|user|route|query|post|file|allFiles|header|cookie|json|keys|filled|missing|replace|ip|ips|url"
    "|path|root|method|segments?|session|string|str|boolean|integer|float|date|enums?|array|collect|toArray|bearerToken"
)
OF_RESOURCES = (
    "to[A-Z]\\w*|with\\w*|wrap|collect\\w*|newCollection|make|resolve\\w*|response|additional|json\\w+|preserve\\w+"
    "|paginationInformation|resource|forceWrapping|when\\w*|merge\\w*|filter|count|getIterator|offset\\w+|prepare\\w+"
    "|__construct"
)

MEMBERS = {
    r"Illuminate\.Routing\.Controller": "middleware|getMiddleware|callAction",
    r"Illuminate\.Routing\.Controllers\.HasMiddleware": "middleware",
    r"Illuminate\.Foundation\.Auth\.Access\.AuthorizesRequests": r"authorize\w*|resource\w+|\w+Ability\w+",
    r"Illuminate\.Foundation\.Validation\.ValidatesRequests": r"validate(With(Bag)?)?|getValidationFactory",
    r"Illuminate\.Foundation\.Bus\.DispatchesJobs": "dispatch(Sync|Now)?",
    r"Illuminate\.Foundation\.Http\.FormRequest": _REQUEST,
    r"Illuminate\.Http\.Resources\.Json\.(JsonResource|ResourceCollection)": OF_RESOURCES,
    r"Illuminate\.Database\.Eloquent\.(Model|SoftDeletes|(Mass)?Prunable|Concerns\.\w+|Factories\.HasFactory"
    r"|Relations\.(Morph)?Pivot)|Illuminate\.Foundation\.Auth\.User|Illuminate\.Notifications\.Notifiable": _MODEL,
    r"Illuminate\.Database\.Eloquent\.Factories\.Factory": (
        r"definition|configure|model\w*|new\w*|(create|make|after|for|has|with|guess|get|store)\w*|state|raw|count|times"
    ),
    r"Illuminate\.Database\.Migrations\.Migration": "up|down|shouldRun|connection|getConnection|withinTransaction",
    r"Illuminate\.Database\.Seeder": r"run|call\w*|resolve|set(Container|Command)|command|container",
    r"Illuminate\.Support\.Facades\.Facade": r"\w*Facade\w*|cached|resolved\w*|swap|spy|fake|\w*Mock\w*|shouldReceive",
    r"Illuminate\.Contracts\.Queue\.Should\w+|Illuminate\.Queue\.(InteractsWithQueue|SerializesModels)"
    r"|Illuminate\.Foundation\.(Bus|Events)\.Dispatchable|Illuminate\.(Bus|Foundation\.Queue)\.(Queueable|Batchable)"
    r"|Illuminate\.Broadcasting\.InteractsWith\w+|Illuminate\.Contracts\.Broadcasting\.Should\w+": _QUEUED,
    r"Illuminate\.Notifications\.Notification": (
        rf"via|to[A-Z]\w*|shouldSend|afterSending|databaseType|id|locale|initial\w+|{_QUEUED}"
    ),
    r"Laravel\.Scout\.Searchable": r"\w*([sS]earch|[sS]cout|SoftDelete)\w*",
    r"Laravel\.Sanctum\.HasApiTokens": r"\w*[tT]oken\w*",
    r"Illuminate\.Contracts\.Support\.Arrayable": "toArray",
    r"Illuminate\.Contracts\.Support\.Jsonable": "toJson",
    r"Illuminate\.Contracts\.Support\.Responsable": "toResponse",
    r"Illuminate\.Contracts\.Support\.Htmlable": "toHtml",
    r"Illuminate\.Contracts\.Validation\.\w*Rule": "validate|passes|message|implicit|setData|setValidator",
    r"Illuminate\.Contracts\.Database\.Eloquent\.Casts\w+": "get|set|serialize|compare|(in|de)crement|without\\w+",
    r"Illuminate\.Database\.Eloquent\.Scope": "apply|extend",
    r"Illuminate\.Auth\.Access\.HandlesAuthorization": r"allow|deny\w*",
}  # fmt: skip

PLAIN = (
    r"Illuminate\.(Routing\.Controller|Foundation\.Http\.FormRequest|Http\.Resources\.Json\.\w+|Mail\.Mailable"
    r"|Support\.Facades\.Facade|Notifications\.Notification|Contracts\.(Support|Validation|Queue|Database)\..*"
    r"|Foundation\.(Auth\.Access|Validation|Bus|Events|Queue)\.\w+|(Bus|Queue|Broadcasting)\.\w+"
    r"|(Support|Database\.Eloquent)\.Collection|Database\.Eloquent\.(Builder|Scope))"
)
"""The bases whose subclasses are used only where the application names them."""
