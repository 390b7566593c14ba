SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.accounts (
    name text NOT NULL,
    role text NOT NULL,
    enabled boolean NOT NULL,
    password_hash text
);
CREATE TABLE public.alembic_version (
    version_num character varying(32) NOT NULL
);
CREATE TABLE public.assessments (
    case_id text NOT NULL,
    model_version text NOT NULL,
    revision integer NOT NULL,
    assessed_at timestamp with time zone NOT NULL,
    in_shadow boolean NOT NULL,
    findings jsonb NOT NULL,
    bcc_rule boolean,
    patterns jsonb,
    risk jsonb,
    own_priority text NOT NULL,
    priority text NOT NULL,
    explanation text NOT NULL
);
CREATE TABLE public.audit (
    id bigint NOT NULL,
    at timestamp with time zone NOT NULL,
    actor text NOT NULL,
    action text NOT NULL,
    case_id text
);
CREATE SEQUENCE public.audit_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.audit_id_seq OWNED BY public.audit.id;
CREATE TABLE public.cases (
    case_id text NOT NULL,
    arrival bigint NOT NULL,
    revision integer NOT NULL,
    referred_at timestamp with time zone NOT NULL,
    patient_id text,
    age integer,
    sex text,
    site text,
    note text,
    referrer_urgent boolean NOT NULL,
    problems jsonb NOT NULL,
    status text NOT NULL,
    assessed_revision integer,
    model_version text,
    checked_by text,
    priority text NOT NULL,
    priority_order integer NOT NULL,
    held boolean NOT NULL,
    due_at timestamp with time zone NOT NULL,
    reason text NOT NULL,
    explanation text NOT NULL,
    image_notes jsonb NOT NULL,
    danger double precision,
    closed_at timestamp with time zone,
    sender text,
    claimed_by text,
    claimed_until timestamp with time zone,
    opinion_for text,
    retake_due_at timestamp with time zone,
    second_look text,
    review_id bigint,
    histology text,
    suspicion text
);
CREATE SEQUENCE public.cases_arrival_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.cases_arrival_seq OWNED BY public.cases.arrival;
CREATE TABLE public.events (
    case_id text NOT NULL,
    id bigint NOT NULL,
    at timestamp with time zone NOT NULL,
    event text NOT NULL,
    detail jsonb NOT NULL
);
CREATE SEQUENCE public.events_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.events_id_seq OWNED BY public.events.id;
CREATE TABLE public.facts (
    name text NOT NULL,
    value text NOT NULL
);
CREATE TABLE public.feed (
    case_id text NOT NULL,
    id bigint NOT NULL,
    at timestamp with time zone NOT NULL,
    event text NOT NULL,
    detail jsonb NOT NULL,
    "position" bigint
);
CREATE SEQUENCE public.feed_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.feed_id_seq OWNED BY public.feed.id;
CREATE TABLE public.images (
    case_id text NOT NULL,
    "position" integer NOT NULL,
    name text NOT NULL,
    modality text,
    digest text,
    problem text,
    mask text
);
CREATE TABLE public.jobs (
    case_id text NOT NULL,
    shadow text NOT NULL,
    lane integer NOT NULL,
    queued_at timestamp with time zone NOT NULL,
    available_at timestamp with time zone NOT NULL,
    attempts integer NOT NULL,
    delays integer NOT NULL,
    lease_token text
);
CREATE TABLE public.login_attempts (
    id bigint NOT NULL,
    key text NOT NULL,
    at timestamp with time zone NOT NULL
);
CREATE SEQUENCE public.login_attempts_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.login_attempts_id_seq OWNED BY public.login_attempts.id;
CREATE TABLE public.loose_images (
    digest text NOT NULL
);
CREATE TABLE public.models (
    version text NOT NULL,
    role text NOT NULL,
    since timestamp with time zone NOT NULL,
    palette jsonb NOT NULL,
    replaced text
);
CREATE TABLE public.passes (
    id bigint NOT NULL,
    selection jsonb NOT NULL,
    reached bigint NOT NULL,
    last bigint NOT NULL
);
CREATE SEQUENCE public.passes_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.passes_id_seq OWNED BY public.passes.id;
CREATE TABLE public.reviews (
    case_id text NOT NULL,
    id bigint NOT NULL,
    revision integer NOT NULL,
    at timestamp with time zone NOT NULL,
    reader text NOT NULL,
    action text NOT NULL,
    reply text NOT NULL,
    patterns jsonb NOT NULL,
    priority text NOT NULL,
    days_waited double precision NOT NULL,
    on_time boolean NOT NULL,
    diagnosis text,
    corrects bigint,
    model_version text,
    bcc_rule boolean
);
CREATE SEQUENCE public.reviews_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.reviews_id_seq OWNED BY public.reviews.id;
CREATE TABLE public.skips (
    case_id text NOT NULL,
    reader text NOT NULL,
    until timestamp with time zone NOT NULL
);
CREATE TABLE public.submissions (
    case_id text NOT NULL,
    fingerprint text NOT NULL
);
CREATE TABLE public.tokens (
    account text NOT NULL,
    digest text NOT NULL,
    created_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone
);
CREATE TABLE public.workers (
    name text NOT NULL,
    seen_at timestamp with time zone NOT NULL,
    cannot_run jsonb NOT NULL
);
CREATE VIEW public.worklist AS
 SELECT row_number() OVER (ORDER BY COALESCE((c.retake_due_at > CURRENT_TIMESTAMP), false), (c.priority = 'urgent'::text) DESC,
        CASE
            WHEN (c.due_at < CURRENT_TIMESTAMP) THEN c.due_at
            ELSE NULL::timestamp with time zone
        END, c.priority_order, c.danger DESC, c.referred_at, c.arrival) AS rank,
    c.case_id,
    c.status,
    c.priority,
    c.due_at,
    a.bcc_rule,
    a.patterns,
    a.risk,
    c.image_notes AS images,
    c.explanation,
    c.model_version,
    c.reason,
    c.problems,
    c.revision,
    c.referred_at,
    c.patient_id,
    c.age,
    c.sex,
    c.site,
    c.note,
    c.referrer_urgent,
    c.retake_due_at
   FROM (public.cases c
     LEFT JOIN public.assessments a ON (((a.case_id = c.case_id) AND (a.revision = c.assessed_revision) AND (a.model_version = c.model_version))))
  WHERE (c.closed_at IS NULL)
  ORDER BY (row_number() OVER (ORDER BY COALESCE((c.retake_due_at > CURRENT_TIMESTAMP), false), (c.priority = 'urgent'::text) DESC,
        CASE
            WHEN (c.due_at < CURRENT_TIMESTAMP) THEN c.due_at
            ELSE NULL::timestamp with time zone
        END, c.priority_order, c.danger DESC, c.referred_at, c.arrival));
ALTER TABLE ONLY public.audit ALTER COLUMN id SET DEFAULT nextval('public.audit_id_seq'::regclass);
ALTER TABLE ONLY public.cases ALTER COLUMN arrival SET DEFAULT nextval('public.cases_arrival_seq'::regclass);
ALTER TABLE ONLY public.events ALTER COLUMN id SET DEFAULT nextval('public.events_id_seq'::regclass);
ALTER TABLE ONLY public.feed ALTER COLUMN id SET DEFAULT nextval('public.feed_id_seq'::regclass);
ALTER TABLE ONLY public.login_attempts ALTER COLUMN id SET DEFAULT nextval('public.login_attempts_id_seq'::regclass);
ALTER TABLE ONLY public.passes ALTER COLUMN id SET DEFAULT nextval('public.passes_id_seq'::regclass);
ALTER TABLE ONLY public.reviews ALTER COLUMN id SET DEFAULT nextval('public.reviews_id_seq'::regclass);
INSERT INTO public.accounts VALUES ('ada', 'admin', true, '$argon2id$v=19$m=65536,t=3,p=4$jl6b0c+w4zQk1jYp/AurLA$J169CHUarCY9Cz20/8/L+YQCZGz9SfkgU9v8v+D1Wdc');
INSERT INTO public.accounts VALUES ('portal', 'intake', true, NULL);
INSERT INTO public.alembic_version VALUES ('0001');
INSERT INTO public.assessments VALUES ('marked', 'edfbb0546156', 1, '2027-01-04 16:01:32.796614+00', false, '{"risk": {"bcc": {"threshold": 0.281918, "probability": 0.009189}, "scc": {"threshold": 0.228439, "probability": 0.000549}, "melanoma": {"threshold": 0.1, "probability": 0.094847}, "malignant": {"threshold": 0.073119, "probability": 0.113934}, "scc_in_situ": {"threshold": 0.107501, "probability": 0.009237}, "other_malignant": {"threshold": 0.1, "probability": 0.000113}}, "images": [{"advice": null, "colours": {"#946143": 0.19, "#9c7674": 0.15, "#c19da0": 0.29, "#c47c7d": 0.12, "#dc8f6d": 0.22}, "outline": [], "problem": null, "evidence": {}, "modality": "dermoscopic", "patterns": {"maple_leaf": 0.005836, "ulceration": 0.010537, "ovoid_nests": 0.00456, "spoke_wheel": 0.003275, "pigment_network": 0.496887, "blue_gray_globules": 0.009963, "arborizing_telangiectasia": 0.011632}, "diagnoses": {"bcc": 0.017384, "scc": 0.001075, "nevus": 0.835732, "melanoma": 0.081036, "vascular": 0.001231, "scc_in_situ": 0.013302, "inflammatory": 0.001458, "other_benign": 0.001157, "dermatofibroma": 0.00068, "other_malignant": 0.000264, "benign_keratosis": 0.028073, "actinic_keratosis": 0.018608}, "measurements": null, "outline_supplied": false, "modality_inferred": false}], "patterns": {"maple_leaf": {"threshold": 0.53, "probability": 0.005836}, "ulceration": {"threshold": 0.45, "probability": 0.010537}, "ovoid_nests": {"threshold": 0.6, "probability": 0.00456}, "spoke_wheel": {"threshold": 0.54, "probability": 0.003275}, "pigment_network": {"threshold": 0.58, "probability": 0.496887}, "blue_gray_globules": {"threshold": 0.38, "probability": 0.009963}, "arborizing_telangiectasia": {"threshold": 0.16, "probability": 0.011632}}}', false, '{"maple_leaf": {"present": false, "probability": 0.005836}, "ulceration": {"present": false, "probability": 0.010537}, "ovoid_nests": {"present": false, "probability": 0.00456}, "spoke_wheel": {"present": false, "probability": 0.003275}, "pigment_network": {"present": false, "probability": 0.496887}, "blue_gray_globules": {"present": false, "probability": 0.009963}, "arborizing_telangiectasia": {"present": false, "probability": 0.011632}}', '{"bcc": 0.009189, "scc": 0.000549, "melanoma": 0.094847, "malignant": 0.113934, "scc_in_situ": 0.009237, "other_malignant": 0.000113}', 'urgent', 'urgent', 'Urgent: the referrer marked it urgent. Also: skin cancer cannot be ruled out (risk 11%, threshold 7.3%), chiefly melanoma. Dermoscopy shows none of the seven patterns: the BCC rule is not met.');
INSERT INTO public.assessments VALUES ('nose', 'edfbb0546156', 1, '2027-01-04 16:01:32.796614+00', false, '{"risk": {"bcc": {"threshold": 0.447228, "probability": 0.992912}, "scc": {"threshold": 0.28946, "probability": 0.000367}, "melanoma": {"threshold": 0.1, "probability": 0.000728}, "malignant": {"threshold": 0.073119, "probability": 0.995243}, "scc_in_situ": {"threshold": 0.113076, "probability": 0.000427}, "other_malignant": {"threshold": 0.1, "probability": 0.00081}}, "images": [{"advice": null, "colours": {"#c19da0": 0.57, "#dfc7d2": 0.31}, "outline": [], "problem": null, "evidence": {"blue_gray_globules": [[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 3, 2, 0, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 12, 13, 1, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 1, 8, 9, 3, 1, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 1, 5, 11, 9, 7, 1, 0, 0, 0, 0, 0], [0, 0, 0, 0, 1, 5, 13, 97, 108, 46, 3, 0, 0, 0, 0, 0], [0, 0, 0, 0, 1, 4, 18, 60, 255, 26, 3, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 1, 5, 11, 78, 16, 1, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 1, 1, 16, 4, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]], "arborizing_telangiectasia": [[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 2, 20, 2, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 3, 32, 61, 1, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 1, 8, 25, 12, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 2, 2, 5, 23, 3, 1, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 50, 73, 42, 2, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 1, 19, 3, 0, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 2, 5, 1, 3, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 2, 27, 4, 12, 1, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 3, 255, 6, 3, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 5, 57, 8, 41, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]]}, "modality": "dermoscopic", "patterns": {"maple_leaf": 0.005945, "ulceration": 0.028024, "ovoid_nests": 0.437272, "spoke_wheel": 0.001599, "pigment_network": 0.001153, "blue_gray_globules": 0.543906, "arborizing_telangiectasia": 0.979028}, "diagnoses": {"bcc": 0.985187, "scc": 0.000492, "nevus": 0.003986, "melanoma": 0.000826, "vascular": 0.0004, "scc_in_situ": 0.000569, "inflammatory": 0.001376, "other_benign": 0.002632, "dermatofibroma": 0.000619, "other_malignant": 0.002354, "benign_keratosis": 0.001468, "actinic_keratosis": 0.00009}, "measurements": null, "outline_supplied": false, "modality_inferred": false}, {"advice": null, "colours": {}, "outline": [[0.493, 0.154], [0.515, 0.152], [0.538, 0.152], [0.559, 0.156], [0.578, 0.162], [0.589, 0.178], [0.6, 0.195], [0.609, 0.215], [0.622, 0.229], [0.629, 0.25], [0.63, 0.271], [0.639, 0.291], [0.648, 0.311], [0.657, 0.33], [0.664, 0.352], [0.676, 0.367], [0.685, 0.387], [0.692, 0.408], [0.701, 0.428], [0.708, 0.449], [0.717, 0.469], [0.724, 0.49], [0.721, 0.518], [0.718, 0.545], [0.713, 0.568], [0.705, 0.59], [0.692, 0.604], [0.683, 0.623], [0.667, 0.633], [0.657, 0.65], [0.641, 0.66], [0.625, 0.67], [0.609, 0.68], [0.589, 0.674], [0.569, 0.674], [0.55, 0.68], [0.532, 0.688], [0.515, 0.695], [0.503, 0.711], [0.484, 0.717], [0.462, 0.719], [0.438, 0.719], [0.418, 0.715], [0.402, 0.705], [0.389, 0.691], [0.38, 0.672], [0.372, 0.65], [0.368, 0.625], [0.359, 0.605], [0.348, 0.59], [0.333, 0.578], [0.314, 0.572], [0.301, 0.559], [0.29, 0.549], [0.287, 0.529], [0.284, 0.502], [0.289, 0.477], [0.304, 0.465], [0.311, 0.443], [0.308, 0.416], [0.305, 0.389], [0.311, 0.365], [0.318, 0.344], [0.326, 0.322], [0.331, 0.299], [0.339, 0.277], [0.346, 0.256], [0.358, 0.24], [0.371, 0.227], [0.383, 0.211], [0.402, 0.205], [0.415, 0.191], [0.433, 0.191], [0.449, 0.182], [0.462, 0.168], [0.478, 0.158]], "problem": null, "evidence": {}, "modality": "clinical", "patterns": null, "diagnoses": {"bcc": 0.967435, "scc": 0.001155, "nevus": 0.009969, "melanoma": 0.003133, "vascular": 0.002095, "scc_in_situ": 0.00096, "inflammatory": 0.001968, "other_benign": 0.006747, "dermatofibroma": 0.000915, "other_malignant": 0.003239, "benign_keratosis": 0.00218, "actinic_keratosis": 0.000206}, "measurements": {"notable": {"principal_2_lesion": 91}, "svm_margin": 0.81}, "outline_supplied": false, "modality_inferred": false}], "patterns": {"maple_leaf": {"threshold": 0.53, "probability": 0.005945}, "ulceration": {"threshold": 0.45, "probability": 0.028024}, "ovoid_nests": {"threshold": 0.6, "probability": 0.437272}, "spoke_wheel": {"threshold": 0.54, "probability": 0.001599}, "pigment_network": {"threshold": 0.58, "probability": 0.001153}, "blue_gray_globules": {"threshold": 0.38, "probability": 0.543906}, "arborizing_telangiectasia": {"threshold": 0.16, "probability": 0.979028}}}', true, '{"maple_leaf": {"present": false, "probability": 0.005945}, "ulceration": {"present": false, "probability": 0.028024}, "ovoid_nests": {"present": false, "probability": 0.437272}, "spoke_wheel": {"present": false, "probability": 0.001599}, "pigment_network": {"present": false, "probability": 0.001153}, "blue_gray_globules": {"present": true, "probability": 0.543906}, "arborizing_telangiectasia": {"present": true, "probability": 0.979028}}', '{"bcc": 0.992912, "scc": 0.000367, "melanoma": 0.000728, "malignant": 0.995243, "scc_in_situ": 0.000427, "other_malignant": 0.00081}', 'urgent', 'urgent', 'Urgent: BCC is suspected (risk >99%, threshold 45%) at a high-risk site (nose). Dermoscopy shows blue-gray globules and arborizing telangiectasia, with no pigment network: the BCC rule is met.');
INSERT INTO public.assessments VALUES ('routine', 'edfbb0546156', 1, '2027-01-04 16:01:32.796614+00', false, '{"risk": {"bcc": {"threshold": 0.281918, "probability": 0.003089}, "scc": {"threshold": 0.228439, "probability": 0.000198}, "melanoma": {"threshold": 0.1, "probability": 0.05183}, "malignant": {"threshold": 0.073119, "probability": 0.058702}, "scc_in_situ": {"threshold": 0.107501, "probability": 0.003546}, "other_malignant": {"threshold": 0.1, "probability": 0.000039}}, "images": [{"advice": null, "colours": {"#946143": 0.15, "#9c7674": 0.13, "#c19da0": 0.47, "#c47c7d": 0.09, "#dc8f6d": 0.09}, "outline": [], "problem": null, "evidence": {}, "modality": "dermoscopic", "patterns": {"maple_leaf": 0.005147, "ulceration": 0.009803, "ovoid_nests": 0.003705, "spoke_wheel": 0.002791, "pigment_network": 0.57082, "blue_gray_globules": 0.008977, "arborizing_telangiectasia": 0.010613}, "diagnoses": {"bcc": 0.008254, "scc": 0.000657, "nevus": 0.884576, "melanoma": 0.043206, "vascular": 0.00115, "scc_in_situ": 0.012072, "inflammatory": 0.001399, "other_benign": 0.000652, "dermatofibroma": 0.000436, "other_malignant": 0.000105, "benign_keratosis": 0.033384, "actinic_keratosis": 0.014109}, "measurements": null, "outline_supplied": true, "modality_inferred": false}], "patterns": {"maple_leaf": {"threshold": 0.53, "probability": 0.005147}, "ulceration": {"threshold": 0.45, "probability": 0.009803}, "ovoid_nests": {"threshold": 0.6, "probability": 0.003705}, "spoke_wheel": {"threshold": 0.54, "probability": 0.002791}, "pigment_network": {"threshold": 0.58, "probability": 0.57082}, "blue_gray_globules": {"threshold": 0.38, "probability": 0.008977}, "arborizing_telangiectasia": {"threshold": 0.16, "probability": 0.010613}}}', false, '{"maple_leaf": {"present": false, "probability": 0.005147}, "ulceration": {"present": false, "probability": 0.009803}, "ovoid_nests": {"present": false, "probability": 0.003705}, "spoke_wheel": {"present": false, "probability": 0.002791}, "pigment_network": {"present": false, "probability": 0.57082}, "blue_gray_globules": {"present": false, "probability": 0.008977}, "arborizing_telangiectasia": {"present": false, "probability": 0.010613}}', '{"bcc": 0.003089, "scc": 0.000198, "melanoma": 0.05183, "malignant": 0.058702, "scc_in_situ": 0.003546, "other_malignant": 0.000039}', 'routine', 'routine', 'Routine: no risk reaches its threshold (any cancer 5.9%). Dermoscopy shows none of the seven patterns: the BCC rule is not met.');
INSERT INTO public.assessments VALUES ('child', 'edfbb0546156', 1, '2027-01-04 16:01:32.796614+00', false, '{"risk": {"bcc": {"threshold": 0.281918, "probability": 0.005896}, "scc": {"threshold": 0.228439, "probability": 0.00039}, "melanoma": {"threshold": 0.1, "probability": 0.090176}, "malignant": {"threshold": 0.073119, "probability": 0.108303}, "scc_in_situ": {"threshold": 0.107501, "probability": 0.011724}, "other_malignant": {"threshold": 0.1, "probability": 0.000117}}, "images": [{"advice": null, "colours": {"#946143": 0.24, "#9c7674": 0.2, "#c19da0": 0.34, "#c47c7d": 0.09, "#dc8f6d": 0.1}, "outline": [], "problem": null, "evidence": {}, "modality": "dermoscopic", "patterns": {"maple_leaf": 0.004986, "ulceration": 0.010859, "ovoid_nests": 0.004058, "spoke_wheel": 0.003401, "pigment_network": 0.462789, "blue_gray_globules": 0.008781, "arborizing_telangiectasia": 0.010251}, "diagnoses": {"bcc": 0.016324, "scc": 0.001248, "nevus": 0.776191, "melanoma": 0.077216, "vascular": 0.002515, "scc_in_situ": 0.025867, "inflammatory": 0.002232, "other_benign": 0.00137, "dermatofibroma": 0.00083, "other_malignant": 0.00024, "benign_keratosis": 0.059628, "actinic_keratosis": 0.036338}, "measurements": null, "outline_supplied": false, "modality_inferred": true}], "patterns": {"maple_leaf": {"threshold": 0.53, "probability": 0.004986}, "ulceration": {"threshold": 0.45, "probability": 0.010859}, "ovoid_nests": {"threshold": 0.6, "probability": 0.004058}, "spoke_wheel": {"threshold": 0.54, "probability": 0.003401}, "pigment_network": {"threshold": 0.58, "probability": 0.462789}, "blue_gray_globules": {"threshold": 0.38, "probability": 0.008781}, "arborizing_telangiectasia": {"threshold": 0.16, "probability": 0.010251}}}', false, '{"maple_leaf": {"present": false, "probability": 0.004986}, "ulceration": {"present": false, "probability": 0.010859}, "ovoid_nests": {"present": false, "probability": 0.004058}, "spoke_wheel": {"present": false, "probability": 0.003401}, "pigment_network": {"present": false, "probability": 0.462789}, "blue_gray_globules": {"present": false, "probability": 0.008781}, "arborizing_telangiectasia": {"present": false, "probability": 0.010251}}', '{"bcc": 0.005896, "scc": 0.00039, "melanoma": 0.090176, "malignant": 0.108303, "scc_in_situ": 0.011724, "other_malignant": 0.000117}', 'soon', 'soon', 'Soon: skin cancer cannot be ruled out (risk 11%, threshold 7.3%), chiefly melanoma; the model has seen few children (age 9). Dermoscopy shows none of the seven patterns: the BCC rule is not met. Image 1 came with no modality and was read as dermoscopy.');
INSERT INTO public.assessments VALUES ('damaged', 'edfbb0546156', 1, '2027-01-04 16:01:32.796614+00', false, '{"risk": null, "images": [{"advice": "Send it again, as the camera''s own JPEG.", "colours": {}, "outline": [], "problem": "the file is damaged or incomplete", "evidence": {}, "modality": "dermoscopic", "patterns": null, "diagnoses": null, "measurements": null, "outline_supplied": false, "modality_inferred": false}], "patterns": null}', NULL, NULL, NULL, 'unassessed', 'unassessed', 'Unassessed: no image could be assessed. Image 1 (cut-short.jpg) was left out: the file is damaged or incomplete. Send it again, as the camera''s own JPEG. The age ''elderly'' was not understood.');
INSERT INTO public.assessments VALUES ('no-image', 'edfbb0546156', 1, '2027-01-04 16:01:32.796614+00', false, '{"risk": null, "images": [], "patterns": null}', NULL, NULL, NULL, 'unassessed', 'unassessed', 'Unassessed: no image could be assessed. The referral has no image.');
INSERT INTO public.assessments VALUES ('discharged', 'edfbb0546156', 1, '2027-01-04 16:01:32.796614+00', false, '{"risk": {"bcc": {"threshold": 0.281918, "probability": 0.005204}, "scc": {"threshold": 0.228439, "probability": 0.000355}, "melanoma": {"threshold": 0.1, "probability": 0.088594}, "malignant": {"threshold": 0.073119, "probability": 0.100963}, "scc_in_situ": {"threshold": 0.107501, "probability": 0.006696}, "other_malignant": {"threshold": 0.1, "probability": 0.000114}}, "images": [{"advice": null, "colours": {"#946143": 0.19, "#9c7674": 0.15, "#c19da0": 0.28, "#c47c7d": 0.13, "#dc8f6d": 0.24}, "outline": [], "problem": null, "evidence": {}, "modality": "dermoscopic", "patterns": {"maple_leaf": 0.006232, "ulceration": 0.012739, "ovoid_nests": 0.004156, "spoke_wheel": 0.003738, "pigment_network": 0.519285, "blue_gray_globules": 0.011297, "arborizing_telangiectasia": 0.012338}, "diagnoses": {"bcc": 0.015072, "scc": 0.001154, "nevus": 0.834322, "melanoma": 0.075554, "vascular": 0.001227, "scc_in_situ": 0.013886, "inflammatory": 0.002669, "other_benign": 0.001143, "dermatofibroma": 0.000757, "other_malignant": 0.000305, "benign_keratosis": 0.037539, "actinic_keratosis": 0.016373}, "measurements": null, "outline_supplied": false, "modality_inferred": false}], "patterns": {"maple_leaf": {"threshold": 0.53, "probability": 0.006232}, "ulceration": {"threshold": 0.45, "probability": 0.012739}, "ovoid_nests": {"threshold": 0.6, "probability": 0.004156}, "spoke_wheel": {"threshold": 0.54, "probability": 0.003738}, "pigment_network": {"threshold": 0.58, "probability": 0.519285}, "blue_gray_globules": {"threshold": 0.38, "probability": 0.011297}, "arborizing_telangiectasia": {"threshold": 0.16, "probability": 0.012338}}}', false, '{"maple_leaf": {"present": false, "probability": 0.006232}, "ulceration": {"present": false, "probability": 0.012739}, "ovoid_nests": {"present": false, "probability": 0.004156}, "spoke_wheel": {"present": false, "probability": 0.003738}, "pigment_network": {"present": false, "probability": 0.519285}, "blue_gray_globules": {"present": false, "probability": 0.011297}, "arborizing_telangiectasia": {"present": false, "probability": 0.012338}}', '{"bcc": 0.005204, "scc": 0.000355, "melanoma": 0.088594, "malignant": 0.100963, "scc_in_situ": 0.006696, "other_malignant": 0.000114}', 'soon', 'soon', 'Soon: skin cancer cannot be ruled out (risk 10%, threshold 7.3%), chiefly melanoma. Dermoscopy shows none of the seven patterns: the BCC rule is not met.');
INSERT INTO public.assessments VALUES ('biopsied', 'edfbb0546156', 1, '2027-01-04 16:01:32.796614+00', false, '{"risk": {"bcc": {"threshold": 0.281918, "probability": 0.017837}, "scc": {"threshold": 0.228439, "probability": 0.001245}, "melanoma": {"threshold": 0.1, "probability": 0.217679}, "malignant": {"threshold": 0.073119, "probability": 0.243035}, "scc_in_situ": {"threshold": 0.107501, "probability": 0.006021}, "other_malignant": {"threshold": 0.1, "probability": 0.000252}}, "images": [{"advice": null, "colours": {"#2c232b": 0.07, "#3e1a1d": 0.06, "#665f6c": 0.07, "#673e40": 0.16, "#7d4837": 0.2, "#946143": 0.21, "#9c7674": 0.1, "#c19da0": 0.06}, "outline": [], "problem": null, "evidence": {}, "modality": "dermoscopic", "patterns": {"maple_leaf": 0.013243, "ulceration": 0.063469, "ovoid_nests": 0.10062, "spoke_wheel": 0.004314, "pigment_network": 0.155767, "blue_gray_globules": 0.013045, "arborizing_telangiectasia": 0.024806}, "diagnoses": {"bcc": 0.010743, "scc": 0.001342, "nevus": 0.785713, "melanoma": 0.165343, "vascular": 0.007345, "scc_in_situ": 0.006702, "inflammatory": 0.001264, "other_benign": 0.006359, "dermatofibroma": 0.000355, "other_malignant": 0.000266, "benign_keratosis": 0.009741, "actinic_keratosis": 0.004826}, "measurements": null, "outline_supplied": false, "modality_inferred": false}], "patterns": {"maple_leaf": {"threshold": 0.53, "probability": 0.013243}, "ulceration": {"threshold": 0.45, "probability": 0.063469}, "ovoid_nests": {"threshold": 0.6, "probability": 0.10062}, "spoke_wheel": {"threshold": 0.54, "probability": 0.004314}, "pigment_network": {"threshold": 0.58, "probability": 0.155767}, "blue_gray_globules": {"threshold": 0.38, "probability": 0.013045}, "arborizing_telangiectasia": {"threshold": 0.16, "probability": 0.024806}}}', false, '{"maple_leaf": {"present": false, "probability": 0.013243}, "ulceration": {"present": false, "probability": 0.063469}, "ovoid_nests": {"present": false, "probability": 0.10062}, "spoke_wheel": {"present": false, "probability": 0.004314}, "pigment_network": {"present": false, "probability": 0.155767}, "blue_gray_globules": {"present": false, "probability": 0.013045}, "arborizing_telangiectasia": {"present": false, "probability": 0.024806}}', '{"bcc": 0.017837, "scc": 0.001245, "melanoma": 0.217679, "malignant": 0.243035, "scc_in_situ": 0.006021, "other_malignant": 0.000252}', 'urgent', 'urgent', 'Urgent: melanoma cannot be ruled out (risk 22%, threshold 10%). Dermoscopy shows none of the seven patterns: the BCC rule is not met.');
INSERT INTO public.assessments VALUES ('missed', 'edfbb0546156', 1, '2027-01-04 16:01:32.796614+00', false, '{"risk": {"bcc": {"threshold": 0.281918, "probability": 0.00915}, "scc": {"threshold": 0.228439, "probability": 0.000379}, "melanoma": {"threshold": 0.1, "probability": 0.091457}, "malignant": {"threshold": 0.073119, "probability": 0.10718}, "scc_in_situ": {"threshold": 0.107501, "probability": 0.006117}, "other_malignant": {"threshold": 0.1, "probability": 0.000077}}, "images": [{"advice": null, "colours": {"#946143": 0.22, "#9c7674": 0.23, "#c19da0": 0.32, "#c47c7d": 0.1, "#dc8f6d": 0.1}, "outline": [], "problem": null, "evidence": {}, "modality": "dermoscopic", "patterns": {"maple_leaf": 0.005099, "ulceration": 0.008508, "ovoid_nests": 0.003916, "spoke_wheel": 0.00258, "pigment_network": 0.578363, "blue_gray_globules": 0.009125, "arborizing_telangiectasia": 0.011406}, "diagnoses": {"bcc": 0.012575, "scc": 0.001108, "nevus": 0.813608, "melanoma": 0.078264, "vascular": 0.001675, "scc_in_situ": 0.017847, "inflammatory": 0.001669, "other_benign": 0.001234, "dermatofibroma": 0.000681, "other_malignant": 0.000182, "benign_keratosis": 0.053349, "actinic_keratosis": 0.017808}, "measurements": null, "outline_supplied": false, "modality_inferred": false}], "patterns": {"maple_leaf": {"threshold": 0.53, "probability": 0.005099}, "ulceration": {"threshold": 0.45, "probability": 0.008508}, "ovoid_nests": {"threshold": 0.6, "probability": 0.003916}, "spoke_wheel": {"threshold": 0.54, "probability": 0.00258}, "pigment_network": {"threshold": 0.58, "probability": 0.578363}, "blue_gray_globules": {"threshold": 0.38, "probability": 0.009125}, "arborizing_telangiectasia": {"threshold": 0.16, "probability": 0.011406}}}', false, '{"maple_leaf": {"present": false, "probability": 0.005099}, "ulceration": {"present": false, "probability": 0.008508}, "ovoid_nests": {"present": false, "probability": 0.003916}, "spoke_wheel": {"present": false, "probability": 0.00258}, "pigment_network": {"present": false, "probability": 0.578363}, "blue_gray_globules": {"present": false, "probability": 0.009125}, "arborizing_telangiectasia": {"present": false, "probability": 0.011406}}', '{"bcc": 0.00915, "scc": 0.000379, "melanoma": 0.091457, "malignant": 0.10718, "scc_in_situ": 0.006117, "other_malignant": 0.000077}', 'soon', 'soon', 'Soon: skin cancer cannot be ruled out (risk 11%, threshold 7.3%), chiefly melanoma. Dermoscopy shows none of the seven patterns: the BCC rule is not met.');
INSERT INTO public.assessments VALUES ('retake', 'edfbb0546156', 1, '2027-01-04 16:01:32.796614+00', false, '{"risk": {"bcc": {"threshold": 0.281918, "probability": 0.003954}, "scc": {"threshold": 0.228439, "probability": 0.000238}, "melanoma": {"threshold": 0.1, "probability": 0.067025}, "malignant": {"threshold": 0.073119, "probability": 0.075789}, "scc_in_situ": {"threshold": 0.107501, "probability": 0.004518}, "other_malignant": {"threshold": 0.1, "probability": 0.000054}}, "images": [{"advice": null, "colours": {"#946143": 0.21, "#9c7674": 0.23, "#c19da0": 0.38, "#c47c7d": 0.08, "#dc8f6d": 0.09}, "outline": [], "problem": null, "evidence": {"pigment_network": [[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 1, 2, 3, 1, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 4, 21, 28, 7, 1, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 2, 24, 60, 64, 38, 3, 1, 0, 0, 0, 0], [0, 0, 0, 0, 1, 4, 52, 109, 123, 27, 7, 1, 0, 0, 0, 0], [0, 0, 0, 0, 1, 7, 108, 255, 137, 44, 8, 1, 0, 0, 0, 0], [0, 0, 0, 0, 0, 4, 115, 234, 114, 32, 3, 1, 0, 0, 0, 0], [0, 0, 0, 0, 0, 1, 13, 68, 41, 8, 1, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 2, 7, 5, 2, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]]}, "modality": "dermoscopic", "patterns": {"maple_leaf": 0.005942, "ulceration": 0.009298, "ovoid_nests": 0.004013, "spoke_wheel": 0.003204, "pigment_network": 0.604971, "blue_gray_globules": 0.011152, "arborizing_telangiectasia": 0.012187}, "diagnoses": {"bcc": 0.006625, "scc": 0.000763, "nevus": 0.863599, "melanoma": 0.056454, "vascular": 0.001183, "scc_in_situ": 0.013833, "inflammatory": 0.001615, "other_benign": 0.001128, "dermatofibroma": 0.000645, "other_malignant": 0.000119, "benign_keratosis": 0.04094, "actinic_keratosis": 0.013097}, "measurements": null, "outline_supplied": false, "modality_inferred": false}], "patterns": {"maple_leaf": {"threshold": 0.53, "probability": 0.005942}, "ulceration": {"threshold": 0.45, "probability": 0.009298}, "ovoid_nests": {"threshold": 0.6, "probability": 0.004013}, "spoke_wheel": {"threshold": 0.54, "probability": 0.003204}, "pigment_network": {"threshold": 0.58, "probability": 0.604971}, "blue_gray_globules": {"threshold": 0.38, "probability": 0.011152}, "arborizing_telangiectasia": {"threshold": 0.16, "probability": 0.012187}}}', false, '{"maple_leaf": {"present": false, "probability": 0.005942}, "ulceration": {"present": false, "probability": 0.009298}, "ovoid_nests": {"present": false, "probability": 0.004013}, "spoke_wheel": {"present": false, "probability": 0.003204}, "pigment_network": {"present": true, "probability": 0.604971}, "blue_gray_globules": {"present": false, "probability": 0.011152}, "arborizing_telangiectasia": {"present": false, "probability": 0.012187}}', '{"bcc": 0.003954, "scc": 0.000238, "melanoma": 0.067025, "malignant": 0.075789, "scc_in_situ": 0.004518, "other_malignant": 0.000054}', 'soon', 'soon', 'Soon: skin cancer cannot be ruled out (risk 7.6%, threshold 7.3%), chiefly melanoma. Dermoscopy shows a pigment network and no BCC pattern: the BCC rule is not met.');
INSERT INTO public.assessments VALUES ('nose', '5c7bc4f3cc24', 1, '2027-01-04 16:01:33.156515+00', false, '{"risk": {"bcc": {"threshold": 0.1, "probability": 0.999928}, "scc": {"threshold": 0.1, "probability": 0.000001}, "melanoma": {"threshold": 0.1, "probability": 0.000001}, "malignant": {"threshold": 0.1, "probability": 0.999932}, "scc_in_situ": {"threshold": 0.1, "probability": 0.000001}, "other_malignant": {"threshold": 0.1, "probability": 0.000001}}, "images": [{"advice": null, "colours": {"#d99399": 0.12, "#dfadad": 0.81}, "outline": [], "problem": null, "evidence": {"ovoid_nests": [[0, 0, 0, 0], [0, 0, 0, 0], [0, 112, 255, 0], [0, 0, 79, 0]], "blue_gray_globules": [[0, 0, 0, 0], [0, 0, 0, 0], [0, 155, 255, 0], [0, 0, 64, 0]], "arborizing_telangiectasia": [[0, 0, 0, 0], [0, 0, 0, 0], [0, 99, 255, 0], [0, 0, 27, 0]]}, "modality": "dermoscopic", "patterns": {"maple_leaf": 0.0, "ulceration": 0.0, "ovoid_nests": 0.999964, "spoke_wheel": 0.0, "pigment_network": 0.008181, "blue_gray_globules": 0.997335, "arborizing_telangiectasia": 0.999954}, "diagnoses": {"bcc": 0.999995, "scc": 0.0, "nevus": 0.000005, "melanoma": 0.0, "vascular": 0.0, "scc_in_situ": 0.0, "inflammatory": 0.0, "other_benign": 0.0, "dermatofibroma": 0.0, "other_malignant": 0.0, "benign_keratosis": 0.0, "actinic_keratosis": 0.0}, "measurements": null, "outline_supplied": false, "modality_inferred": false}, {"advice": null, "colours": {}, "outline": [[0.412, 0.336], [0.429, 0.328], [0.453, 0.328], [0.476, 0.328], [0.5, 0.328], [0.524, 0.328], [0.547, 0.328], [0.559, 0.344], [0.582, 0.344], [0.594, 0.359], [0.606, 0.375], [0.618, 0.391], [0.624, 0.414], [0.629, 0.438], [0.635, 0.461], [0.635, 0.492], [0.624, 0.508], [0.624, 0.539], [0.624, 0.57], [0.624, 0.602], [0.612, 0.617], [0.6, 0.633], [0.594, 0.656], [0.582, 0.641], [0.559, 0.641], [0.535, 0.641], [0.512, 0.641], [0.5, 0.656], [0.488, 0.672], [0.465, 0.672], [0.447, 0.664], [0.435, 0.648], [0.418, 0.641], [0.4, 0.633], [0.388, 0.617], [0.376, 0.602], [0.376, 0.57], [0.376, 0.539], [0.376, 0.508], [0.371, 0.484], [0.365, 0.461], [0.376, 0.445], [0.376, 0.414], [0.388, 0.398], [0.394, 0.375], [0.4, 0.352]], "problem": null, "evidence": {}, "modality": "clinical", "patterns": null, "diagnoses": {"bcc": 0.999232, "scc": 0.0, "nevus": 0.000768, "melanoma": 0.0, "vascular": 0.0, "scc_in_situ": 0.0, "inflammatory": 0.0, "other_benign": 0.0, "dermatofibroma": 0.0, "other_malignant": 0.0, "benign_keratosis": 0.0, "actinic_keratosis": 0.0}, "measurements": null, "outline_supplied": false, "modality_inferred": false}], "patterns": {"maple_leaf": {"threshold": 0.5, "probability": 0.0}, "ulceration": {"threshold": 0.5, "probability": 0.0}, "ovoid_nests": {"threshold": 0.5, "probability": 0.999964}, "spoke_wheel": {"threshold": 0.5, "probability": 0.0}, "pigment_network": {"threshold": 0.5, "probability": 0.008181}, "blue_gray_globules": {"threshold": 0.5, "probability": 0.997335}, "arborizing_telangiectasia": {"threshold": 0.5, "probability": 0.999954}}}', true, '{"maple_leaf": {"present": false, "probability": 0.0}, "ulceration": {"present": false, "probability": 0.0}, "ovoid_nests": {"present": true, "probability": 0.999964}, "spoke_wheel": {"present": false, "probability": 0.0}, "pigment_network": {"present": false, "probability": 0.008181}, "blue_gray_globules": {"present": true, "probability": 0.997335}, "arborizing_telangiectasia": {"present": true, "probability": 0.999954}}', '{"bcc": 0.999928, "scc": 0.000001, "melanoma": 0.000001, "malignant": 0.999932, "scc_in_situ": 0.000001, "other_malignant": 0.000001}', 'urgent', 'urgent', 'Urgent: BCC is suspected (risk >99%, threshold 10%) at a high-risk site (nose). Dermoscopy shows blue-gray ovoid nests, blue-gray globules and arborizing telangiectasia, with no pigment network: the BCC rule is met.');
INSERT INTO public.assessments VALUES ('opinion', 'edfbb0546156', 1, '2027-01-04 16:01:32.796614+00', false, '{"risk": {"bcc": {"threshold": 0.281918, "probability": 0.007687}, "scc": {"threshold": 0.228439, "probability": 0.000428}, "melanoma": {"threshold": 0.1, "probability": 0.092112}, "malignant": {"threshold": 0.073119, "probability": 0.108185}, "scc_in_situ": {"threshold": 0.107501, "probability": 0.007843}, "other_malignant": {"threshold": 0.1, "probability": 0.000115}}, "images": [{"advice": null, "colours": {"#946143": 0.17, "#9c7674": 0.17, "#c19da0": 0.32, "#c47c7d": 0.12, "#dc8f6d": 0.19}, "outline": [], "problem": null, "evidence": {}, "modality": "dermoscopic", "patterns": {"maple_leaf": 0.005084, "ulceration": 0.009886, "ovoid_nests": 0.003772, "spoke_wheel": 0.003403, "pigment_network": 0.413527, "blue_gray_globules": 0.009431, "arborizing_telangiectasia": 0.010197}, "diagnoses": {"bcc": 0.016191, "scc": 0.001386, "nevus": 0.783219, "melanoma": 0.078713, "vascular": 0.001485, "scc_in_situ": 0.026055, "inflammatory": 0.002263, "other_benign": 0.001257, "dermatofibroma": 0.00065, "other_malignant": 0.00031, "benign_keratosis": 0.042861, "actinic_keratosis": 0.045611}, "measurements": null, "outline_supplied": false, "modality_inferred": false}], "patterns": {"maple_leaf": {"threshold": 0.53, "probability": 0.005084}, "ulceration": {"threshold": 0.45, "probability": 0.009886}, "ovoid_nests": {"threshold": 0.6, "probability": 0.003772}, "spoke_wheel": {"threshold": 0.54, "probability": 0.003403}, "pigment_network": {"threshold": 0.58, "probability": 0.413527}, "blue_gray_globules": {"threshold": 0.38, "probability": 0.009431}, "arborizing_telangiectasia": {"threshold": 0.16, "probability": 0.010197}}}', false, '{"maple_leaf": {"present": false, "probability": 0.005084}, "ulceration": {"present": false, "probability": 0.009886}, "ovoid_nests": {"present": false, "probability": 0.003772}, "spoke_wheel": {"present": false, "probability": 0.003403}, "pigment_network": {"present": false, "probability": 0.413527}, "blue_gray_globules": {"present": false, "probability": 0.009431}, "arborizing_telangiectasia": {"present": false, "probability": 0.010197}}', '{"bcc": 0.007687, "scc": 0.000428, "melanoma": 0.092112, "malignant": 0.108185, "scc_in_situ": 0.007843, "other_malignant": 0.000115}', 'soon', 'soon', 'Soon: skin cancer cannot be ruled out (risk 11%, threshold 7.3%), chiefly melanoma. Dermoscopy shows none of the seven patterns: the BCC rule is not met.');
INSERT INTO public.assessments VALUES ('withdrawn', 'edfbb0546156', 1, '2027-01-04 16:01:32.796614+00', false, '{"risk": {"bcc": {"threshold": 0.281918, "probability": 0.006196}, "scc": {"threshold": 0.228439, "probability": 0.000376}, "melanoma": {"threshold": 0.1, "probability": 0.070016}, "malignant": {"threshold": 0.073119, "probability": 0.082816}, "scc_in_situ": {"threshold": 0.107501, "probability": 0.006132}, "other_malignant": {"threshold": 0.1, "probability": 0.000096}}, "images": [{"advice": null, "colours": {"#946143": 0.2, "#9c7674": 0.15, "#c19da0": 0.26, "#c47c7d": 0.12, "#dc8f6d": 0.25}, "outline": [], "problem": null, "evidence": {}, "modality": "dermoscopic", "patterns": {"maple_leaf": 0.006757, "ulceration": 0.012258, "ovoid_nests": 0.004155, "spoke_wheel": 0.003582, "pigment_network": 0.328554, "blue_gray_globules": 0.01038, "arborizing_telangiectasia": 0.013291}, "diagnoses": {"bcc": 0.017828, "scc": 0.001223, "nevus": 0.844776, "melanoma": 0.059205, "vascular": 0.001513, "scc_in_situ": 0.016163, "inflammatory": 0.002459, "other_benign": 0.001131, "dermatofibroma": 0.000543, "other_malignant": 0.000196, "benign_keratosis": 0.038067, "actinic_keratosis": 0.016896}, "measurements": null, "outline_supplied": false, "modality_inferred": false}], "patterns": {"maple_leaf": {"threshold": 0.53, "probability": 0.006757}, "ulceration": {"threshold": 0.45, "probability": 0.012258}, "ovoid_nests": {"threshold": 0.6, "probability": 0.004155}, "spoke_wheel": {"threshold": 0.54, "probability": 0.003582}, "pigment_network": {"threshold": 0.58, "probability": 0.328554}, "blue_gray_globules": {"threshold": 0.38, "probability": 0.01038}, "arborizing_telangiectasia": {"threshold": 0.16, "probability": 0.013291}}}', false, '{"maple_leaf": {"present": false, "probability": 0.006757}, "ulceration": {"present": false, "probability": 0.012258}, "ovoid_nests": {"present": false, "probability": 0.004155}, "spoke_wheel": {"present": false, "probability": 0.003582}, "pigment_network": {"present": false, "probability": 0.328554}, "blue_gray_globules": {"present": false, "probability": 0.01038}, "arborizing_telangiectasia": {"present": false, "probability": 0.013291}}', '{"bcc": 0.006196, "scc": 0.000376, "melanoma": 0.070016, "malignant": 0.082816, "scc_in_situ": 0.006132, "other_malignant": 0.000096}', 'soon', 'soon', 'Soon: skin cancer cannot be ruled out (risk 8.3%, threshold 7.3%), chiefly melanoma. Dermoscopy shows none of the seven patterns: the BCC rule is not met.');
INSERT INTO public.assessments VALUES ('urgent', 'edfbb0546156', 1, '2027-01-04 16:01:32.796614+00', false, '{"risk": {"bcc": {"threshold": 0.281918, "probability": 0.015909}, "scc": {"threshold": 0.228439, "probability": 0.002023}, "melanoma": {"threshold": 0.1, "probability": 0.218563}, "malignant": {"threshold": 0.073119, "probability": 0.252342}, "scc_in_situ": {"threshold": 0.107501, "probability": 0.015635}, "other_malignant": {"threshold": 0.1, "probability": 0.000212}}, "images": [{"advice": null, "colours": {"#2c232b": 0.06, "#3e1a1d": 0.06, "#665f6c": 0.06, "#673e40": 0.18, "#7d4837": 0.22, "#946143": 0.21, "#9c7674": 0.09}, "outline": [], "problem": null, "evidence": {}, "modality": "dermoscopic", "patterns": {"maple_leaf": 0.015617, "ulceration": 0.04208, "ovoid_nests": 0.027774, "spoke_wheel": 0.004339, "pigment_network": 0.236689, "blue_gray_globules": 0.010316, "arborizing_telangiectasia": 0.029281}, "diagnoses": {"bcc": 0.017307, "scc": 0.00204, "nevus": 0.712577, "melanoma": 0.193833, "vascular": 0.023544, "scc_in_situ": 0.016409, "inflammatory": 0.001755, "other_benign": 0.007991, "dermatofibroma": 0.001042, "other_malignant": 0.000334, "benign_keratosis": 0.016634, "actinic_keratosis": 0.006534}, "measurements": null, "outline_supplied": false, "modality_inferred": false}], "patterns": {"maple_leaf": {"threshold": 0.53, "probability": 0.015617}, "ulceration": {"threshold": 0.45, "probability": 0.04208}, "ovoid_nests": {"threshold": 0.6, "probability": 0.027774}, "spoke_wheel": {"threshold": 0.54, "probability": 0.004339}, "pigment_network": {"threshold": 0.58, "probability": 0.236689}, "blue_gray_globules": {"threshold": 0.38, "probability": 0.010316}, "arborizing_telangiectasia": {"threshold": 0.16, "probability": 0.029281}}}', false, '{"maple_leaf": {"present": false, "probability": 0.015617}, "ulceration": {"present": false, "probability": 0.04208}, "ovoid_nests": {"present": false, "probability": 0.027774}, "spoke_wheel": {"present": false, "probability": 0.004339}, "pigment_network": {"present": false, "probability": 0.236689}, "blue_gray_globules": {"present": false, "probability": 0.010316}, "arborizing_telangiectasia": {"present": false, "probability": 0.029281}}', '{"bcc": 0.015909, "scc": 0.002023, "melanoma": 0.218563, "malignant": 0.252342, "scc_in_situ": 0.015635, "other_malignant": 0.000212}', 'urgent', 'urgent', 'Urgent: melanoma cannot be ruled out (risk 22%, threshold 10%). Dermoscopy shows none of the seven patterns: the BCC rule is not met.');
INSERT INTO public.assessments VALUES ('revised', 'edfbb0546156', 1, '2027-01-04 16:01:32.796614+00', false, '{"risk": {"bcc": {"threshold": 0.281918, "probability": 0.018522}, "scc": {"threshold": 0.228439, "probability": 0.002048}, "melanoma": {"threshold": 0.1, "probability": 0.153565}, "malignant": {"threshold": 0.073119, "probability": 0.185898}, "scc_in_situ": {"threshold": 0.107501, "probability": 0.01168}, "other_malignant": {"threshold": 0.1, "probability": 0.000083}}, "images": [{"advice": null, "colours": {"#2c232b": 0.13, "#665f6c": 0.06, "#673e40": 0.14, "#7d4837": 0.21, "#946143": 0.19, "#9c7674": 0.09, "#c19da0": 0.05}, "outline": [], "problem": null, "evidence": {}, "modality": "dermoscopic", "patterns": {"maple_leaf": 0.009247, "ulceration": 0.048907, "ovoid_nests": 0.032651, "spoke_wheel": 0.002099, "pigment_network": 0.252319, "blue_gray_globules": 0.008307, "arborizing_telangiectasia": 0.034706}, "diagnoses": {"bcc": 0.01202, "scc": 0.001161, "nevus": 0.839434, "melanoma": 0.11707, "vascular": 0.004019, "scc_in_situ": 0.006143, "inflammatory": 0.000966, "other_benign": 0.005031, "dermatofibroma": 0.000444, "other_malignant": 0.000091, "benign_keratosis": 0.006053, "actinic_keratosis": 0.007567}, "measurements": null, "outline_supplied": false, "modality_inferred": false}], "patterns": {"maple_leaf": {"threshold": 0.53, "probability": 0.009247}, "ulceration": {"threshold": 0.45, "probability": 0.048907}, "ovoid_nests": {"threshold": 0.6, "probability": 0.032651}, "spoke_wheel": {"threshold": 0.54, "probability": 0.002099}, "pigment_network": {"threshold": 0.58, "probability": 0.252319}, "blue_gray_globules": {"threshold": 0.38, "probability": 0.008307}, "arborizing_telangiectasia": {"threshold": 0.16, "probability": 0.034706}}}', false, '{"maple_leaf": {"present": false, "probability": 0.009247}, "ulceration": {"present": false, "probability": 0.048907}, "ovoid_nests": {"present": false, "probability": 0.032651}, "spoke_wheel": {"present": false, "probability": 0.002099}, "pigment_network": {"present": false, "probability": 0.252319}, "blue_gray_globules": {"present": false, "probability": 0.008307}, "arborizing_telangiectasia": {"present": false, "probability": 0.034706}}', '{"bcc": 0.018522, "scc": 0.002048, "melanoma": 0.153565, "malignant": 0.185898, "scc_in_situ": 0.01168, "other_malignant": 0.000083}', 'urgent', 'urgent', 'Urgent: melanoma cannot be ruled out (risk 15%, threshold 10%). Dermoscopy shows none of the seven patterns: the BCC rule is not met.');
INSERT INTO public.audit VALUES (1, '2027-01-04 16:01:31.720211+00', 'local:engineer', 'added ada as admin', NULL);
INSERT INTO public.audit VALUES (2, '2027-01-04 16:01:31.741672+00', 'local:engineer', 'added portal as intake', NULL);
INSERT INTO public.audit VALUES (3, '2027-01-04 16:01:31.76005+00', 'local:engineer', 'made a token for portal', NULL);
INSERT INTO public.audit VALUES (4, '2027-01-04 16:01:32.322069+00', 'the first worker', 'made model edfbb0546156 active', NULL);
INSERT INTO public.audit VALUES (5, '2027-01-04 16:01:32.896417+00', 'ada', 'reviewed: clinic', 'discharged');
INSERT INTO public.audit VALUES (6, '2027-01-04 16:01:32.906564+00', 'ada', 'corrected: discharge', 'discharged');
INSERT INTO public.audit VALUES (7, '2027-01-04 16:01:32.917045+00', 'ada', 'reviewed: biopsy', 'biopsied');
INSERT INTO public.audit VALUES (8, '2027-01-04 16:01:32.924798+00', 'ada', 'added histology', 'biopsied');
INSERT INTO public.audit VALUES (9, '2027-01-04 16:01:32.935933+00', 'ada', 'reviewed: discharge', 'missed');
INSERT INTO public.audit VALUES (10, '2027-01-04 16:01:32.946369+00', 'ada', 'added histology', 'missed');
INSERT INTO public.audit VALUES (11, '2027-01-04 16:01:32.957276+00', 'ada', 'reviewed: retake', 'retake');
INSERT INTO public.audit VALUES (12, '2027-01-04 16:01:32.963288+00', 'ada', 'second opinion asked', 'opinion');
INSERT INTO public.audit VALUES (13, '2027-01-04 16:01:32.967652+00', 'local:engineer', 'closed', 'withdrawn');
INSERT INTO public.audit VALUES (14, '2027-01-04 16:01:33.017306+00', 'local:engineer', 'made model 5c7bc4f3cc24 active', NULL);
INSERT INTO public.cases VALUES ('marked', 5, 1, '2026-12-02 11:00:00+00', 'P5', 45, 'female', 'shoulder', NULL, true, '{}', 'assessed', 1, 'edfbb0546156', 'edfbb0546156', 'urgent', 0, false, '2026-12-04 11:00:00+00', 'the referrer marked it urgent', 'Urgent: the referrer marked it urgent. Also: skin cancer cannot be ruled out (risk 11%, threshold 7.3%), chiefly melanoma. Dermoscopy shows none of the seven patterns: the BCC rule is not met.', '[{"name": "mole-6.jpg", "advice": null, "problem": null, "modality": "dermoscopic"}]', 0.09849015, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.cases VALUES ('routine', 3, 1, '2026-12-02 09:00:00+00', 'P3', 34, 'female', 'back', NULL, false, '{}', 'assessed', 1, 'edfbb0546156', 'edfbb0546156', 'routine', 3, false, '2026-12-30 09:00:00+00', 'no risk reaches its threshold (any cancer 5.9%)', 'Routine: no risk reaches its threshold (any cancer 5.9%). Dermoscopy shows none of the seven patterns: the BCC rule is not met.', '[{"name": "mole-4.jpg", "advice": null, "problem": null, "modality": "dermoscopic"}]', 0.05312970000000001, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.cases VALUES ('child', 4, 1, '2026-12-02 10:00:00+00', 'P4', 9, 'male', 'arm', NULL, false, '{}', 'assessed', 1, 'edfbb0546156', 'edfbb0546156', 'soon', 2, false, '2026-12-09 10:00:00+00', 'skin cancer cannot be ruled out (risk 11%, threshold 7.3%), chiefly melanoma; the model has seen few children (age 9)', 'Soon: skin cancer cannot be ruled out (risk 11%, threshold 7.3%), chiefly melanoma; the model has seen few children (age 9). Dermoscopy shows none of the seven patterns: the BCC rule is not met. Image 1 came with no modality and was read as dermoscopy.', '[{"name": "mole-5.jpg", "advice": null, "problem": null, "modality": "dermoscopic"}]', 0.09344140000000001, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.cases VALUES ('damaged', 6, 1, '2026-12-03 09:00:00+00', 'P6', NULL, NULL, 'thigh', NULL, false, '{"age": "The age ''elderly'' was not understood."}', 'failed', 1, 'edfbb0546156', 'edfbb0546156', 'unassessed', 1, false, '2026-12-06 09:00:00+00', 'no image could be assessed', 'Unassessed: no image could be assessed. Image 1 (cut-short.jpg) was left out: the file is damaged or incomplete. Send it again, as the camera''s own JPEG. The age ''elderly'' was not understood.', '[{"name": "cut-short.jpg", "advice": "Send it again, as the camera''s own JPEG.", "problem": "the file is damaged or incomplete", "modality": "dermoscopic"}]', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.cases VALUES ('no-image', 7, 1, '2026-12-03 10:00:00+00', 'P7', 80, 'male', 'scalp', NULL, false, '{}', 'failed', 1, 'edfbb0546156', 'edfbb0546156', 'unassessed', 1, false, '2026-12-06 10:00:00+00', 'no image could be assessed', 'Unassessed: no image could be assessed. The referral has no image.', '[]', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.cases VALUES ('discharged', 8, 1, '2026-12-03 11:00:00+00', 'P3', 34, 'female', 'arm', NULL, false, '{}', 'assessed', 1, 'edfbb0546156', 'edfbb0546156', 'soon', 2, false, '2026-12-10 11:00:00+00', 'skin cancer cannot be ruled out (risk 10%, threshold 7.3%), chiefly melanoma', 'Soon: skin cancer cannot be ruled out (risk 10%, threshold 7.3%), chiefly melanoma. Dermoscopy shows none of the seven patterns: the BCC rule is not met.', '[{"name": "mole-7.jpg", "advice": null, "problem": null, "modality": "dermoscopic"}]', 0.09094340000000001, '2027-01-04 16:01:32.8927+00', NULL, NULL, NULL, NULL, NULL, NULL, 2, NULL, NULL);
INSERT INTO public.cases VALUES ('nose', 2, 1, '2026-12-01 10:00:00+00', 'P2', 74, 'male', 'nose', NULL, false, '{}', 'assessed', 1, '5c7bc4f3cc24', '5c7bc4f3cc24', 'urgent', 0, false, '2026-12-03 10:00:00+00', 'BCC is suspected (risk >99%, threshold 10%) at a high-risk site (nose)', 'Urgent: BCC is suspected (risk >99%, threshold 10%) at a high-risk site (nose). Dermoscopy shows blue-gray ovoid nests, blue-gray globules and arborizing telangiectasia, with no pigment network: the BCC rule is met.', '[{"name": "bcc-2.jpg", "advice": null, "problem": null, "modality": "dermoscopic"}, {"name": "bcc-3.jpg", "advice": null, "problem": null, "modality": "clinical"}]', 0.20024265000000002, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.cases VALUES ('urgent', 1, 1, '2026-12-01 09:00:00+00', 'P1', 59, 'female', 'calf', 'Growing, says Müller', false, '{}', 'assessed', 1, 'edfbb0546156', 'edfbb0546156', 'urgent', 0, false, '2026-12-03 09:00:00+00', 'melanoma cannot be ruled out (risk 22%, threshold 10%)', 'Urgent: melanoma cannot be ruled out (risk 22%, threshold 10%). Dermoscopy shows none of the seven patterns: the BCC rule is not met.', '[{"name": "irregular-1.jpg", "advice": null, "problem": null, "modality": "dermoscopic"}]', 0.22547345, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.cases VALUES ('biopsied', 9, 1, '2026-12-04 09:00:00+00', 'P8', 66, 'male', 'back', NULL, false, '{}', 'assessed', 1, 'edfbb0546156', 'edfbb0546156', 'urgent', 0, false, '2026-12-06 09:00:00+00', 'melanoma cannot be ruled out (risk 22%, threshold 10%)', 'Urgent: melanoma cannot be ruled out (risk 22%, threshold 10%). Dermoscopy shows none of the seven patterns: the BCC rule is not met.', '[{"name": "irregular-8.jpg", "advice": null, "problem": null, "modality": "dermoscopic"}]', 0.22309815, '2027-01-04 16:01:32.915598+00', NULL, NULL, NULL, NULL, NULL, NULL, 3, 'melanoma', NULL);
INSERT INTO public.cases VALUES ('missed', 10, 1, '2026-12-04 10:00:00+00', 'P9', 51, 'female', 'back', NULL, false, '{}', 'assessed', 1, 'edfbb0546156', 'edfbb0546156', 'soon', 2, false, '2026-12-11 10:00:00+00', 'skin cancer cannot be ruled out (risk 11%, threshold 7.3%), chiefly melanoma', 'Soon: skin cancer cannot be ruled out (risk 11%, threshold 7.3%), chiefly melanoma. Dermoscopy shows none of the seven patterns: the BCC rule is not met.', '[{"name": "mole-9.jpg", "advice": null, "problem": null, "modality": "dermoscopic"}]', 0.09449355, '2027-01-04 16:01:32.934436+00', NULL, NULL, NULL, NULL, NULL, 'It was discharged, and histology found melanoma.', 4, 'melanoma', NULL);
INSERT INTO public.cases VALUES ('withdrawn', 13, 1, '2026-12-05 10:00:00+00', 'P12', 29, 'male', 'leg', NULL, false, '{}', 'assessed', 1, 'edfbb0546156', 'edfbb0546156', 'soon', 2, false, '2026-12-12 10:00:00+00', 'skin cancer cannot be ruled out (risk 8.3%, threshold 7.3%), chiefly melanoma', 'Soon: skin cancer cannot be ruled out (risk 8.3%, threshold 7.3%), chiefly melanoma. Dermoscopy shows none of the seven patterns: the BCC rule is not met.', '[{"name": "mole-12.jpg", "advice": null, "problem": null, "modality": "dermoscopic"}]', 0.0724774, '2027-01-04 16:01:32.966371+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.cases VALUES ('retake', 11, 1, '2026-12-04 11:00:00+00', 'P10', 48, 'male', 'chest', NULL, false, '{}', 'assessed', 1, 'edfbb0546156', 'edfbb0546156', 'soon', 2, false, '2026-12-11 11:00:00+00', 'a reader suspects BCC', 'Soon: a reader suspects BCC. The referral alone would be soon: skin cancer cannot be ruled out (risk 7.6%, threshold 7.3%), chiefly melanoma. Dermoscopy shows a pigment network and no BCC pattern: the BCC rule is not met.', '[{"name": "mole-10.jpg", "advice": null, "problem": null, "modality": "dermoscopic"}]', 0.2, NULL, NULL, NULL, NULL, NULL, '2027-01-11 16:01:32.95495+00', NULL, 5, NULL, 'bcc');
INSERT INTO public.cases VALUES ('opinion', 12, 1, '2026-12-05 09:00:00+00', 'P11', 40, 'female', 'back', NULL, false, '{}', 'assessed', 1, 'edfbb0546156', 'edfbb0546156', 'urgent', 0, false, '2026-12-07 09:00:00+00', 'a reader suspects melanoma', 'Urgent: a reader suspects melanoma. The referral alone would be soon: skin cancer cannot be ruled out (risk 11%, threshold 7.3%), chiefly melanoma. Dermoscopy shows none of the seven patterns: the BCC rule is not met.', '[{"name": "mole-11.jpg", "advice": null, "problem": null, "modality": "dermoscopic"}]', 1, NULL, NULL, NULL, NULL, 'ada', NULL, NULL, NULL, NULL, 'melanoma');
INSERT INTO public.cases VALUES ('leased', 15, 1, '2026-12-06 09:00:00+00', 'P14', 70, 'male', 'chest', NULL, true, '{}', 'waiting', NULL, NULL, NULL, 'urgent', 0, false, '2026-12-08 09:00:00+00', 'the referrer marked it urgent; it has not been assessed', 'Urgent: the referrer marked it urgent; it has not been assessed.', '[{"name": "bcc-14.jpg", "advice": null, "problem": null, "modality": "dermoscopic"}]', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.cases VALUES ('waiting', 16, 1, '2026-12-06 10:00:00+00', 'P15', 55, 'female', 'back', NULL, false, '{}', 'waiting', NULL, NULL, NULL, 'unassessed', 1, false, '2026-12-09 10:00:00+00', 'it has not been assessed', 'Unassessed: it has not been assessed.', '[{"name": "irregular-15.jpg", "advice": null, "problem": null, "modality": "dermoscopic"}]', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.cases VALUES ('revised', 14, 2, '2026-12-05 11:00:00+00', 'P13', 62, 'female', 'arm', 'A second picture', false, '{}', 'waiting', 1, 'edfbb0546156', NULL, 'urgent', 0, false, '2026-12-07 11:00:00+00', 'melanoma cannot be ruled out (risk 15%, threshold 10%)', 'Urgent: melanoma cannot be ruled out (risk 15%, threshold 10%). The referral has changed, and has not yet been assessed again. Dermoscopy shows none of the seven patterns: the BCC rule is not met.', '[{"name": "irregular-13.jpg", "advice": null, "problem": null, "modality": "dermoscopic"}, {"name": "mole-16.jpg", "advice": null, "problem": null, "modality": "dermoscopic"}]', 0.1603166, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.events VALUES ('urgent', 1, '2027-01-04 16:01:31.832762+00', 'referred', '{"age": 59, "sex": "female", "note": "Growing, says Müller", "site": "calf", "images": 1, "revision": 1, "patient_id": "P1", "referrer_urgent": false}');
INSERT INTO public.events VALUES ('nose', 2, '2027-01-04 16:01:31.832762+00', 'referred', '{"age": 74, "sex": "male", "site": "nose", "images": 2, "revision": 1, "patient_id": "P2", "referrer_urgent": false}');
INSERT INTO public.events VALUES ('routine', 3, '2027-01-04 16:01:31.832762+00', 'referred', '{"age": 34, "sex": "female", "site": "back", "images": 1, "revision": 1, "patient_id": "P3", "referrer_urgent": false}');
INSERT INTO public.events VALUES ('child', 4, '2027-01-04 16:01:31.832762+00', 'referred', '{"age": 9, "sex": "male", "site": "arm", "images": 1, "revision": 1, "patient_id": "P4", "referrer_urgent": false}');
INSERT INTO public.events VALUES ('marked', 5, '2027-01-04 16:01:31.832762+00', 'referred', '{"age": 45, "sex": "female", "site": "shoulder", "images": 1, "revision": 1, "patient_id": "P5", "referrer_urgent": true}');
INSERT INTO public.events VALUES ('damaged', 6, '2027-01-04 16:01:31.832762+00', 'referred', '{"site": "thigh", "images": 1, "revision": 1, "patient_id": "P6", "referrer_urgent": false}');
INSERT INTO public.events VALUES ('no-image', 7, '2027-01-04 16:01:31.832762+00', 'referred', '{"age": 80, "sex": "male", "site": "scalp", "images": 0, "revision": 1, "patient_id": "P7", "referrer_urgent": false}');
INSERT INTO public.events VALUES ('discharged', 8, '2027-01-04 16:01:31.832762+00', 'referred', '{"age": 34, "sex": "female", "site": "arm", "images": 1, "revision": 1, "patient_id": "P3", "referrer_urgent": false}');
INSERT INTO public.events VALUES ('biopsied', 9, '2027-01-04 16:01:31.832762+00', 'referred', '{"age": 66, "sex": "male", "site": "back", "images": 1, "revision": 1, "patient_id": "P8", "referrer_urgent": false}');
INSERT INTO public.events VALUES ('missed', 10, '2027-01-04 16:01:31.832762+00', 'referred', '{"age": 51, "sex": "female", "site": "back", "images": 1, "revision": 1, "patient_id": "P9", "referrer_urgent": false}');
INSERT INTO public.events VALUES ('retake', 11, '2027-01-04 16:01:31.832762+00', 'referred', '{"age": 48, "sex": "male", "site": "chest", "images": 1, "revision": 1, "patient_id": "P10", "referrer_urgent": false}');
INSERT INTO public.events VALUES ('opinion', 12, '2027-01-04 16:01:31.832762+00', 'referred', '{"age": 40, "sex": "female", "site": "back", "images": 1, "revision": 1, "patient_id": "P11", "referrer_urgent": false}');
INSERT INTO public.events VALUES ('withdrawn', 13, '2027-01-04 16:01:31.832762+00', 'referred', '{"age": 29, "sex": "male", "site": "leg", "images": 1, "revision": 1, "patient_id": "P12", "referrer_urgent": false}');
INSERT INTO public.events VALUES ('revised', 14, '2027-01-04 16:01:31.832762+00', 'referred', '{"age": 62, "sex": "female", "site": "arm", "images": 1, "revision": 1, "patient_id": "P13", "referrer_urgent": false}');
INSERT INTO public.events VALUES ('biopsied', 15, '2027-01-04 16:01:32.920342+00', 'histology', '{"by": "ada", "note": "Breslow 0.8 mm", "diagnosis": "melanoma"}');
INSERT INTO public.events VALUES ('missed', 16, '2027-01-04 16:01:32.938243+00', 'histology', '{"by": "ada", "note": "", "diagnosis": "melanoma"}');
INSERT INTO public.events VALUES ('opinion', 17, '2027-01-04 16:01:32.962835+00', 'second opinion asked', '{"by": "ada", "note": "Is this regression?", "diagnosis": "melanoma"}');
INSERT INTO public.events VALUES ('withdrawn', 18, '2027-01-04 16:01:32.966371+00', 'closed', '{"by": "local:engineer", "reason": "seen in clinic"}');
INSERT INTO public.events VALUES ('leased', 19, '2027-01-04 16:01:33.196929+00', 'referred', '{"age": 70, "sex": "male", "site": "chest", "images": 1, "revision": 1, "patient_id": "P14", "referrer_urgent": true}');
INSERT INTO public.events VALUES ('waiting', 20, '2027-01-04 16:01:33.196929+00', 'referred', '{"age": 55, "sex": "female", "site": "back", "images": 1, "revision": 1, "patient_id": "P15", "referrer_urgent": false}');
INSERT INTO public.events VALUES ('revised', 21, '2027-01-04 16:01:33.196929+00', 'revised', '{"age": 62, "sex": "female", "note": "A second picture", "site": "arm", "images": 2, "revision": 2, "patient_id": "P13", "referrer_urgent": false}');
INSERT INTO public.facts VALUES ('store-id', '04fd8b06a7ac4f0581efac56ec7a4ab5');
INSERT INTO public.facts VALUES ('feed position', '00000000000000000023');
INSERT INTO public.feed VALUES ('marked', 1, '2027-01-04 16:01:32.796614+00', 'assessed', '{"reason": "the referrer marked it urgent", "status": "assessed", "priority": "urgent", "revision": 1, "model_version": "edfbb0546156"}', 1);
INSERT INTO public.feed VALUES ('nose', 2, '2027-01-04 16:01:32.796614+00', 'assessed', '{"reason": "BCC is suspected (risk >99%, threshold 45%) at a high-risk site (nose)", "status": "assessed", "priority": "urgent", "revision": 1, "model_version": "edfbb0546156"}', 2);
INSERT INTO public.feed VALUES ('routine', 3, '2027-01-04 16:01:32.796614+00', 'assessed', '{"reason": "no risk reaches its threshold (any cancer 5.9%)", "status": "assessed", "priority": "routine", "revision": 1, "model_version": "edfbb0546156"}', 3);
INSERT INTO public.feed VALUES ('child', 4, '2027-01-04 16:01:32.796614+00', 'assessed', '{"reason": "skin cancer cannot be ruled out (risk 11%, threshold 7.3%), chiefly melanoma; the model has seen few children (age 9)", "status": "assessed", "priority": "soon", "revision": 1, "model_version": "edfbb0546156"}', 4);
INSERT INTO public.feed VALUES ('damaged', 5, '2027-01-04 16:01:32.796614+00', 'assessed', '{"reason": "no image could be assessed", "status": "failed", "priority": "unassessed", "revision": 1, "model_version": "edfbb0546156"}', 5);
INSERT INTO public.feed VALUES ('no-image', 6, '2027-01-04 16:01:32.796614+00', 'assessed', '{"reason": "no image could be assessed", "status": "failed", "priority": "unassessed", "revision": 1, "model_version": "edfbb0546156"}', 6);
INSERT INTO public.feed VALUES ('discharged', 7, '2027-01-04 16:01:32.796614+00', 'assessed', '{"reason": "skin cancer cannot be ruled out (risk 10%, threshold 7.3%), chiefly melanoma", "status": "assessed", "priority": "soon", "revision": 1, "model_version": "edfbb0546156"}', 7);
INSERT INTO public.feed VALUES ('biopsied', 8, '2027-01-04 16:01:32.796614+00', 'assessed', '{"reason": "melanoma cannot be ruled out (risk 22%, threshold 10%)", "status": "assessed", "priority": "urgent", "revision": 1, "model_version": "edfbb0546156"}', 8);
INSERT INTO public.feed VALUES ('missed', 9, '2027-01-04 16:01:32.796614+00', 'assessed', '{"reason": "skin cancer cannot be ruled out (risk 11%, threshold 7.3%), chiefly melanoma", "status": "assessed", "priority": "soon", "revision": 1, "model_version": "edfbb0546156"}', 9);
INSERT INTO public.feed VALUES ('retake', 10, '2027-01-04 16:01:32.796614+00', 'assessed', '{"reason": "skin cancer cannot be ruled out (risk 7.6%, threshold 7.3%), chiefly melanoma", "status": "assessed", "priority": "soon", "revision": 1, "model_version": "edfbb0546156"}', 10);
INSERT INTO public.feed VALUES ('opinion', 11, '2027-01-04 16:01:32.796614+00', 'assessed', '{"reason": "skin cancer cannot be ruled out (risk 11%, threshold 7.3%), chiefly melanoma", "status": "assessed", "priority": "soon", "revision": 1, "model_version": "edfbb0546156"}', 11);
INSERT INTO public.feed VALUES ('withdrawn', 12, '2027-01-04 16:01:32.796614+00', 'assessed', '{"reason": "skin cancer cannot be ruled out (risk 8.3%, threshold 7.3%), chiefly melanoma", "status": "assessed", "priority": "soon", "revision": 1, "model_version": "edfbb0546156"}', 12);
INSERT INTO public.feed VALUES ('urgent', 13, '2027-01-04 16:01:32.796614+00', 'assessed', '{"reason": "melanoma cannot be ruled out (risk 22%, threshold 10%)", "status": "assessed", "priority": "urgent", "revision": 1, "model_version": "edfbb0546156"}', 13);
INSERT INTO public.feed VALUES ('revised', 14, '2027-01-04 16:01:32.796614+00', 'assessed', '{"reason": "melanoma cannot be ruled out (risk 15%, threshold 10%)", "status": "assessed", "priority": "urgent", "revision": 1, "model_version": "edfbb0546156"}', 14);
INSERT INTO public.feed VALUES ('discharged', 15, '2027-01-04 16:01:32.8927+00', 'reviewed', '{"by": "ada", "reply": "", "action": "clinic", "diagnosis": "nevus"}', 15);
INSERT INTO public.feed VALUES ('discharged', 16, '2027-01-04 16:01:32.904753+00', 'corrected', '{"by": "ada", "reply": "Benign.", "action": "discharge", "diagnosis": "nevus"}', 16);
INSERT INTO public.feed VALUES ('biopsied', 17, '2027-01-04 16:01:32.915598+00', 'reviewed', '{"by": "ada", "reply": "", "action": "biopsy", "diagnosis": "melanoma"}', 17);
INSERT INTO public.feed VALUES ('biopsied', 18, '2027-01-04 16:01:32.920342+00', 'histology', '{"by": "ada", "note": "Breslow 0.8 mm", "diagnosis": "melanoma"}', 18);
INSERT INTO public.feed VALUES ('missed', 19, '2027-01-04 16:01:32.934436+00', 'reviewed', '{"by": "ada", "reply": "", "action": "discharge", "diagnosis": "nevus"}', 19);
INSERT INTO public.feed VALUES ('missed', 20, '2027-01-04 16:01:32.938243+00', 'histology', '{"by": "ada", "note": "", "diagnosis": "melanoma"}', 20);
INSERT INTO public.feed VALUES ('retake', 21, '2027-01-04 16:01:32.95495+00', 'reviewed', '{"by": "ada", "reply": "Closer, please.", "action": "retake", "diagnosis": "bcc"}', 21);
INSERT INTO public.feed VALUES ('withdrawn', 22, '2027-01-04 16:01:32.966371+00', 'closed', '{"by": "local:engineer", "reason": "seen in clinic"}', 22);
INSERT INTO public.feed VALUES ('nose', 23, '2027-01-04 16:01:33.156515+00', 'assessed', '{"reason": "BCC is suspected (risk >99%, threshold 10%) at a high-risk site (nose)", "status": "assessed", "priority": "urgent", "revision": 1, "model_version": "5c7bc4f3cc24"}', 23);
INSERT INTO public.images VALUES ('urgent', 0, 'irregular-1.jpg', 'dermoscopic', 'a0f36093936a34b321162959399a48dd1bebe57af96272a3c962582447e4fa80', NULL, NULL);
INSERT INTO public.images VALUES ('nose', 0, 'bcc-2.jpg', 'dermoscopic', 'c8a2a86c386ac9f9571c91cf54b2728588b7c93f16af41b8a386677a830deb96', NULL, NULL);
INSERT INTO public.images VALUES ('nose', 1, 'bcc-3.jpg', 'clinical', '217e3d3c56518dc6574a4ef4e59d7ac634ef2f0edde5baf346f5e8b1b8ff9194', NULL, NULL);
INSERT INTO public.images VALUES ('routine', 0, 'mole-4.jpg', 'dermoscopic', 'c91fd1f040e10ab05a5148efde96490a4918ef6094e6806f1722a2936fae354d', NULL, 'f425e98f628c1207df177da8e856515f05f987d64e0288604a69019575572288');
INSERT INTO public.images VALUES ('child', 0, 'mole-5.jpg', NULL, '794dca7c20bd81cd39cfaa3ed748463824a6103124d4aed5bb93334c5e64f13c', NULL, NULL);
INSERT INTO public.images VALUES ('marked', 0, 'mole-6.jpg', 'dermoscopic', 'c00522919a56504fa04cff6a92bfc9e80e6a3e071253d7d6d844ea4fd8d1e77a', NULL, NULL);
INSERT INTO public.images VALUES ('damaged', 0, 'cut-short.jpg', 'dermoscopic', 'da3db88b157777925f243b512613909552f90ad49b831b7d48d9961f74cebfb9', NULL, NULL);
INSERT INTO public.images VALUES ('discharged', 0, 'mole-7.jpg', 'dermoscopic', 'c01c2d71693427cfab508c219346ac753aebd3c13a390fbd7be83d47e7af2fa3', NULL, NULL);
INSERT INTO public.images VALUES ('biopsied', 0, 'irregular-8.jpg', 'dermoscopic', '7a677a2a74bdaa6c94ae8645161b7891a050e4db6ed89246b5f6e386fe07abd2', NULL, NULL);
INSERT INTO public.images VALUES ('missed', 0, 'mole-9.jpg', 'dermoscopic', 'cc7922cc9fe2ca60bdc284d016698a23beb4e4f00637320d68a03ca15c9ee005', NULL, NULL);
INSERT INTO public.images VALUES ('retake', 0, 'mole-10.jpg', 'dermoscopic', '29010593ecf744f2bb28f83e165e429ae01e75b5ad7658d4393626c08abdc774', NULL, NULL);
INSERT INTO public.images VALUES ('opinion', 0, 'mole-11.jpg', 'dermoscopic', '2ea9ed00369fd1a7dc6897d0070e82675294d1a6d4199c242a6c2266f63cf2c2', NULL, NULL);
INSERT INTO public.images VALUES ('withdrawn', 0, 'mole-12.jpg', 'dermoscopic', '1ec9fafa17e1ed2cb2715a447c6ae7cde152f0cf6b5f1a7f61e645f8f2b2d5f2', NULL, NULL);
INSERT INTO public.images VALUES ('revised', 0, 'irregular-13.jpg', 'dermoscopic', '372c7155a16a5c453cdb087f77a9340dd75876a096c976fda41bf7e4349c77ea', NULL, NULL);
INSERT INTO public.images VALUES ('revised', 1, 'mole-16.jpg', 'dermoscopic', '085f27d290a4850019654af2644cd4914ea8300ff1fb8aabe13b650c916a7eb7', NULL, NULL);
INSERT INTO public.images VALUES ('leased', 0, 'bcc-14.jpg', 'dermoscopic', '82207685e5a091868508ea775676f1106fe69df3c16392fd4121fc41ac40c76f', NULL, NULL);
INSERT INTO public.images VALUES ('waiting', 0, 'irregular-15.jpg', 'dermoscopic', '2ac28d115dddb014447255d40a948c4f03e8f39f96f76e5bff71432f309d9136', NULL, NULL);
INSERT INTO public.jobs VALUES ('revised', '', 1, '2027-01-04 16:01:33.196929+00', '2027-01-04 16:01:33.196929+00', 0, 0, NULL);
INSERT INTO public.jobs VALUES ('waiting', '', 1, '2027-01-04 16:01:33.196929+00', '2027-01-04 16:01:33.196929+00', 0, 0, NULL);
INSERT INTO public.jobs VALUES ('leased', '', 0, '2027-01-04 16:01:33.196929+00', '2027-01-04 16:01:33.217242+00', 1, 0, '26e6961a37f64f5ba08b64d456909531');
INSERT INTO public.models VALUES ('edfbb0546156', 'retired', '2027-01-04 16:01:33.015565+00', '{"space": "cam16", "colours": [{"srgb": "#2c232b", "centre": [23.851, 5.458, -3.346]}, {"srgb": "#3e1a1d", "centre": [24.186, 14.42, 3.698]}, {"srgb": "#442b35", "centre": [30.135, 10.694, -1.143]}, {"srgb": "#393a57", "centre": [34.246, 3.488, -13.596]}, {"srgb": "#7a2721", "centre": [38.896, 23.306, 11.04]}, {"srgb": "#673e40", "centre": [40.343, 13.146, 3.383]}, {"srgb": "#7d4837", "centre": [45.991, 13.191, 9.823]}, {"srgb": "#665f6c", "centre": [50.079, 3.905, -5.897]}, {"srgb": "#954a49", "centre": [50.745, 19.723, 7.14]}, {"srgb": "#864e7f", "centre": [51.205, 19.218, -9.256]}, {"srgb": "#875e64", "centre": [53.59, 11.926, 1.598]}, {"srgb": "#946143", "centre": [55.05, 10.3, 11.748]}, {"srgb": "#b3615d", "centre": [60.244, 19.639, 7.65]}, {"srgb": "#9c7674", "centre": [61.96, 9.597, 3.581]}, {"srgb": "#a57a92", "centre": [64.709, 13.454, -3.824]}, {"srgb": "#c47c7d", "centre": [68.375, 16.649, 5.228]}, {"srgb": "#9c9ecf", "centre": [73.577, 3.488, -16.755]}, {"srgb": "#dc8f6d", "centre": [74.315, 13.877, 12.671]}, {"srgb": "#c19da0", "centre": [75.174, 8.89, 1.438]}, {"srgb": "#dfc7d2", "centre": [87.135, 6.66, -2.197]}], "merge_threshold": 8.013}', NULL);
INSERT INTO public.models VALUES ('5c7bc4f3cc24', 'active', '2027-01-04 16:01:33.015565+00', '{"space": "cam16", "colours": [{"srgb": "#26181a", "centre": [19.24, 6.167, 1.14]}, {"srgb": "#3b2521", "centre": [26.261, 7.478, 4.437]}, {"srgb": "#5a3626", "centre": [35.782, 9.561, 8.897]}, {"srgb": "#4d4952", "centre": [40.544, 2.122, -5.053]}, {"srgb": "#664f49", "centre": [44.864, 6.204, 4.062]}, {"srgb": "#784e38", "centre": [46.468, 9.655, 10.074]}, {"srgb": "#695b6c", "centre": [49.468, 6.766, -5.988]}, {"srgb": "#636479", "centre": [51.55, 1.517, -9.998]}, {"srgb": "#86596d", "centre": [52.768, 14.557, -2.097]}, {"srgb": "#7b6c78", "centre": [56.098, 6.065, -3.85]}, {"srgb": "#94664f", "centre": [56.446, 9.497, 9.721]}, {"srgb": "#b55c66", "centre": [59.958, 22.089, 5.074]}, {"srgb": "#798195", "centre": [62.109, -1.624, -10.133]}, {"srgb": "#96808d", "centre": [64.141, 7.586, -3.12]}, {"srgb": "#b2806c", "centre": [66.421, 9.908, 8.668]}, {"srgb": "#c87b81", "centre": [68.706, 18.382, 4.309]}, {"srgb": "#b4939d", "centre": [71.767, 9.366, -0.811]}, {"srgb": "#c49483", "centre": [73.012, 9.245, 7.333]}, {"srgb": "#d99399", "centre": [75.797, 15.887, 3.712]}, {"srgb": "#dfadad", "centre": [81.483, 10.688, 3.36]}], "merge_threshold": 6.358}', 'edfbb0546156');
INSERT INTO public.passes VALUES (3, '{"since": null, "before": null, "case_ids": [], "open_only": true}', 0, 16);
INSERT INTO public.passes VALUES (4, '{"since": null, "before": null, "case_ids": [], "open_only": false}', 0, 16);
INSERT INTO public.reviews VALUES ('discharged', 1, 1, '2027-01-04 16:01:32.8927+00', 'ada', 'clinic', '', '{}', 'soon', 32.20940848032407, false, 'nevus', NULL, 'edfbb0546156', false);
INSERT INTO public.reviews VALUES ('discharged', 2, 1, '2027-01-04 16:01:32.904753+00', 'ada', 'discharge', 'Benign.', '{"ulceration": false}', 'soon', 32.20940848032407, false, 'nevus', 1, 'edfbb0546156', false);
INSERT INTO public.reviews VALUES ('biopsied', 3, 1, '2027-01-04 16:01:32.915598+00', 'ada', 'biopsy', '', '{}', 'urgent', 31.292742078680554, false, 'melanoma', NULL, 'edfbb0546156', false);
INSERT INTO public.reviews VALUES ('missed', 4, 1, '2027-01-04 16:01:32.934436+00', 'ada', 'discharge', '', '{}', 'soon', 31.251075630046298, false, 'nevus', NULL, 'edfbb0546156', false);
INSERT INTO public.reviews VALUES ('retake', 5, 1, '2027-01-04 16:01:32.95495+00', 'ada', 'retake', 'Closer, please.', '{}', 'soon', 31.209409200810185, false, 'bcc', NULL, 'edfbb0546156', false);
INSERT INTO public.submissions VALUES ('opinion', '57e3125596e3120fb72018db6de8bff394152cc0ad27576e7c1f299a7f71d15d');
INSERT INTO public.submissions VALUES ('nose', 'ee1f76eac085afa2f7afdbe13d4aa05481a747f7fa4fad56a997afebebc81414');
INSERT INTO public.submissions VALUES ('child', 'ad0ce7e3eb4865214c3f4ef9ebb2f20c78d46bfeed189a568ff65a2ea6f8c679');
INSERT INTO public.submissions VALUES ('urgent', 'bfb4c1705a622c8b78118754fc74ef10ae7d33c29c1ec0e3640f63f265d57108');
INSERT INTO public.submissions VALUES ('marked', 'd4d5d2112897a87f84ae09b1480d3d7e485266ba0a48d1e9eeb2d1ec02220b74');
INSERT INTO public.submissions VALUES ('withdrawn', 'ff5c95d68d01f3e9f4de6e49f0106557f146c70e42c70750ba363077ea247d91');
INSERT INTO public.submissions VALUES ('routine', '5982225a2a0067027bc0d909e5d713ad47f36a7a44402de0a4716c0666192288');
INSERT INTO public.submissions VALUES ('no-image', '841812343c8f9be5302325497a1e2207e862b9ccdf1a8644e21f73ec34bc5af0');
INSERT INTO public.submissions VALUES ('biopsied', '63c3e42d9aaec87fd740684804d4e003ea590c5d9198787338b2d6684a3dd828');
INSERT INTO public.submissions VALUES ('revised', '8052a78dbccf0d3553b470f59f7d1c980ee77b64d3b44a910d209ec3a0628bff');
INSERT INTO public.submissions VALUES ('missed', '3d68aeb50045337fbcdc34b7c5130e23f5e7ac41958ada1f6a8ab6097ff75dd0');
INSERT INTO public.submissions VALUES ('retake', '5da15c3d51bb6a48652b1207c12768a13005d9bddbf9e8c108038aaa27fab0de');
INSERT INTO public.submissions VALUES ('discharged', 'cc40d6990ea372b37361683796752ca87caeca2926bfb0223a1d4be527ac6b89');
INSERT INTO public.submissions VALUES ('damaged', '5742ad46726931587f09b7b4acc3172ff9fbaebc36b0516879deaeb1e38c03c4');
INSERT INTO public.submissions VALUES ('waiting', '4b27ff07a1c45ea0278e610571cd92826a437341ca844f6c134a9843279d4d28');
INSERT INTO public.submissions VALUES ('revised', '1f8cf288008c28cc83ae524a9fd2530aa7505459074791937707fa6f67ff4928');
INSERT INTO public.submissions VALUES ('leased', '0af72dbe92f590eebda3b2ac61db97e110772d15bf0f7d17bbc1e79dadf8fb59');
INSERT INTO public.tokens VALUES ('portal', '0044afb5c8b52c8d1ebc65ba299263a900c563f479df4bc522b517f85a8a29cd', '2027-01-04 16:01:31.758424+00', NULL);
INSERT INTO public.tokens VALUES ('ada', 'ecec43ef498d1fe10ad37d5cfa2f2faa31123115bd6ef21ceddb45a2a02a59cf', '2027-01-04 16:01:32.871962+00', NULL);
SELECT pg_catalog.setval('public.audit_id_seq', 14, true);
SELECT pg_catalog.setval('public.cases_arrival_seq', 16, true);
SELECT pg_catalog.setval('public.events_id_seq', 21, true);
SELECT pg_catalog.setval('public.feed_id_seq', 23, true);
SELECT pg_catalog.setval('public.login_attempts_id_seq', 1, false);
SELECT pg_catalog.setval('public.passes_id_seq', 4, true);
SELECT pg_catalog.setval('public.reviews_id_seq', 5, true);
ALTER TABLE ONLY public.accounts
    ADD CONSTRAINT accounts_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);
ALTER TABLE ONLY public.assessments
    ADD CONSTRAINT assessments_pkey PRIMARY KEY (case_id, revision, model_version);
ALTER TABLE ONLY public.audit
    ADD CONSTRAINT audit_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.cases
    ADD CONSTRAINT cases_case_id_key UNIQUE (case_id);
ALTER TABLE ONLY public.cases
    ADD CONSTRAINT cases_pkey PRIMARY KEY (arrival);
ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.facts
    ADD CONSTRAINT facts_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.feed
    ADD CONSTRAINT feed_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.images
    ADD CONSTRAINT images_pkey PRIMARY KEY (case_id, "position");
ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (case_id, shadow);
ALTER TABLE ONLY public.login_attempts
    ADD CONSTRAINT login_attempts_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.loose_images
    ADD CONSTRAINT loose_images_pkey PRIMARY KEY (digest);
ALTER TABLE ONLY public.models
    ADD CONSTRAINT models_pkey PRIMARY KEY (version);
ALTER TABLE ONLY public.passes
    ADD CONSTRAINT passes_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.reviews
    ADD CONSTRAINT reviews_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.skips
    ADD CONSTRAINT skips_pkey PRIMARY KEY (case_id, reader);
ALTER TABLE ONLY public.submissions
    ADD CONSTRAINT submissions_pkey PRIMARY KEY (case_id, fingerprint);
ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (digest);
ALTER TABLE ONLY public.workers
    ADD CONSTRAINT workers_pkey PRIMARY KEY (name);
CREATE INDEX cases_of_a_patient ON public.cases USING btree (patient_id);
CREATE INDEX cases_with_histology ON public.cases USING btree (histology) WHERE (histology IS NOT NULL);
CREATE INDEX closed_cases ON public.cases USING btree (closed_at) WHERE (closed_at IS NOT NULL);
CREATE UNIQUE INDEX feed_in_order ON public.feed USING btree ("position") WHERE ("position" IS NOT NULL);
CREATE INDEX feed_to_number ON public.feed USING btree (id) WHERE ("position" IS NULL);
CREATE INDEX ix_assessments_assessed_at ON public.assessments USING btree (assessed_at);
CREATE INDEX ix_audit_case_id ON public.audit USING btree (case_id);
CREATE INDEX ix_events_case_id ON public.events USING btree (case_id);
CREATE INDEX ix_feed_case_id ON public.feed USING btree (case_id);
CREATE INDEX ix_images_digest ON public.images USING btree (digest);
CREATE INDEX ix_login_attempts_key ON public.login_attempts USING btree (key);
CREATE INDEX ix_reviews_at ON public.reviews USING btree (at);
CREATE INDEX ix_reviews_case_id ON public.reviews USING btree (case_id);
CREATE INDEX jobs_in_order ON public.jobs USING btree (shadow, lane, queued_at);
CREATE INDEX masks ON public.images USING btree (mask) WHERE (mask IS NOT NULL);
CREATE UNIQUE INDEX one_active_model ON public.models USING btree (role) WHERE (role = 'active'::text);
CREATE INDEX open_cases ON public.cases USING btree (arrival) WHERE (closed_at IS NULL);
CREATE INDEX reviews_of_routine ON public.reviews USING btree (id) WHERE (priority = 'routine'::text);
CREATE INDEX second_looks ON public.cases USING btree (arrival) WHERE (second_look IS NOT NULL);
ALTER TABLE ONLY public.assessments
    ADD CONSTRAINT assessments_case_id_fkey FOREIGN KEY (case_id) REFERENCES public.cases(case_id) ON DELETE CASCADE;
ALTER TABLE ONLY public.assessments
    ADD CONSTRAINT assessments_model_version_fkey FOREIGN KEY (model_version) REFERENCES public.models(version);
ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_case_id_fkey FOREIGN KEY (case_id) REFERENCES public.cases(case_id) ON DELETE CASCADE;
ALTER TABLE ONLY public.feed
    ADD CONSTRAINT feed_case_id_fkey FOREIGN KEY (case_id) REFERENCES public.cases(case_id) ON DELETE CASCADE;
ALTER TABLE ONLY public.images
    ADD CONSTRAINT images_case_id_fkey FOREIGN KEY (case_id) REFERENCES public.cases(case_id) ON DELETE CASCADE;
ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_case_id_fkey FOREIGN KEY (case_id) REFERENCES public.cases(case_id) ON DELETE CASCADE;
ALTER TABLE ONLY public.reviews
    ADD CONSTRAINT reviews_case_id_fkey FOREIGN KEY (case_id) REFERENCES public.cases(case_id) ON DELETE CASCADE;
ALTER TABLE ONLY public.skips
    ADD CONSTRAINT skips_case_id_fkey FOREIGN KEY (case_id) REFERENCES public.cases(case_id) ON DELETE CASCADE;
ALTER TABLE ONLY public.submissions
    ADD CONSTRAINT submissions_case_id_fkey FOREIGN KEY (case_id) REFERENCES public.cases(case_id) ON DELETE CASCADE;
ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_account_fkey FOREIGN KEY (account) REFERENCES public.accounts(name);
